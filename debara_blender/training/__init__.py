"""The room corpus, the training loop and evaluation."""

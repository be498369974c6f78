"""The room corpus, other data sets, and the training loop."""

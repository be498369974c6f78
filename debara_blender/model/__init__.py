"""The denoiser and what is computed with it, in torch."""

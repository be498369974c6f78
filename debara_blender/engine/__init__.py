"""Generate, complete and rearrange, and the worker process that serves them."""

"""Methods from the literature that are kept for comparison; see docs/methods.md."""

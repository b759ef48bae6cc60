"""Training of sparse models, which add up the weights of hashed features."""

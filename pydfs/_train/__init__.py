"""Training and calibration of every kind of model."""

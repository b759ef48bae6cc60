"""Distillation: select raw text, have a teacher label it, and train a dense model on that."""

"""Choosing a trained model's thresholds and confidences on held-out sentences."""

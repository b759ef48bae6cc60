"""The student: the small int8-quantized network of a dense model, and its training."""

"""The names in a neural model's folder. Reading them needs no PyTorch."""

DESCRIPTION, WEIGHTS, CHECKPOINT = "model.json", "weights.safetensors", "checkpoint.safetensors"
ENCODER = "encoder"

"""The names of the files in a teacher's folder. Importing this module needs no PyTorch."""

DESCRIPTION = "model.json"
WEIGHTS = "weights.safetensors"
CHECKPOINT = "checkpoint.safetensors"
ENCODER = "encoder"
SEGMENTER = "segmenter.safetensors"
CREDITS = "credits.json"

"""The names of the files in a teacher's folder. Importing this module needs no PyTorch."""

DESCRIPTION = "model.json"
WEIGHTS = "weights.safetensors"
CHECKPOINT = "checkpoint.safetensors"
ENCODER = "encoder"
SEGMENTER = "segmenter.safetensors"
CREDITS = "credits.json"
FILES = (DESCRIPTION, WEIGHTS, CHECKPOINT, SEGMENTER, CREDITS)

# This environment variable names a folder with the shipped teacher's encoder, in place of the hub.
ENCODER_VARIABLE = "PYDFS_ENCODER"

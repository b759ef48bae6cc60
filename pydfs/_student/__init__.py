"""The dense student: a small network that learns from a teacher's labels. It needs PyTorch."""

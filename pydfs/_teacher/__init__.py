"""The teacher: a slow, accurate parser in PyTorch. `pydfs._train.teacher` trains it."""

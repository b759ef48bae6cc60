"""Slow, accurate parsers in PyTorch. They meet the rest of pydfs only through CoNLL-U."""

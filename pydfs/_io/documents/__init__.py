"""Readers of documents and of corpora in binary formats. Their libraries come with extras."""

"""Errors, words, sentences and documents."""

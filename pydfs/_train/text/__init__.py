"""Training of the tokenizer and the lemmatizer, which both kinds of model have."""

"""The two BiLSTM parsers of Kiperwasser and Goldberg (2016), for `pydfs neural --kind`."""

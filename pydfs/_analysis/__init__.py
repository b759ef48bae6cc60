"""What is done with trees: search, arrays and tables."""

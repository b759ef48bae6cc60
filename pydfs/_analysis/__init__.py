"""Search parsed trees, and convert them to arrays and tables."""

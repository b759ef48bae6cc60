"""`pydfs serve`: the REST service of UDPipe, and a page. It needs the serve extra."""

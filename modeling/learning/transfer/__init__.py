"""Learning about one host from others: the paper's three transfers."""

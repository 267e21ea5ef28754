"""The two papers, written with the public operators."""

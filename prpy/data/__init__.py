"""Making, sampling and describing datasets."""

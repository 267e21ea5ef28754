"""Datasets, mappings and their algebra. Imports nothing else of prpy."""

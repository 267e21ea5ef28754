"""Combining classifiers."""

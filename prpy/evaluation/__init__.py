"""Errors, cross-validation and curves."""

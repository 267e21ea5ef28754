"""Figures. The only package that imports matplotlib, and only on first use."""

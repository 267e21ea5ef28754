"""Measures, prototype selection, dissimilarity spaces, embedding and diagnosis."""

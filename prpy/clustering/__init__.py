"""Clustering of features and of dissimilarities."""

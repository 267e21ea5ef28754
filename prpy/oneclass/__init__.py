"""One-class classifiers and their evaluation."""

"""Working with scikit-learn."""

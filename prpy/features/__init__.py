"""Feature extraction, scaling and selection."""

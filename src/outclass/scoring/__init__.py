"""From stored scores to annotations and metrics, in NumPy."""

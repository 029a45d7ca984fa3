"""From stored scores to metrics and statistics."""

"""Compare decision layers for NLP tasks where most labels are "other" and examples are few."""

__version__ = "0.1.0"

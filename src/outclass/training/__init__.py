"""The one training loop, prediction, and saved models."""

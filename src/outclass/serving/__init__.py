"""A saved model: where it is kept, and predicting with it."""

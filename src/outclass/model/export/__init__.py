"""A saved model as a folder that runs without outclass."""

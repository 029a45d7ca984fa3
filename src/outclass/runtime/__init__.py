"""Holds all that a model needs to answer. An export copies it, so its imports are relative."""

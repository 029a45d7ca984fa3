"""Defines the kinds of run, their keys, their inputs and their store."""

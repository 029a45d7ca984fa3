"""Perturbed test sets, which TextFlint or a built-in engine makes."""

"""Makes perturbed test sets, with TextFlint or a built-in engine."""

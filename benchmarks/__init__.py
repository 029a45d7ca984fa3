"""Measure outclass: `python -m benchmarks NAME`. docs/performance.md has the methods.

A benchmark is a module here with a `main`, whose parameters are its options. It runs in an empty
folder, and yields pairs of a title and figures. Running one accepts the terms of its corpora.
"""

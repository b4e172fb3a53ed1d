"""Measurements of speed and accuracy. Run each from the repository as `python -m benchmarks.NAME`."""

"""Measures the judge. `make bench` runs all; `make bench ONLY=speed` runs one."""

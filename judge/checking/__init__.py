"""Decides whether an output is right: built-in comparisons and checker protocols."""

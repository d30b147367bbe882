"""Finds what a problem's tests, limits and checker miss."""

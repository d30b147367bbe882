"""Writes problems as packages for other judges."""

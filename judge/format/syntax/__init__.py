"""Parses the text of an input format into a tree."""

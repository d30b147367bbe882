"""Checks an input against a parsed format."""

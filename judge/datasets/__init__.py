"""Judges a model's samples on a published data set."""

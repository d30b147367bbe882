"""Frozen values, events and errors. Nothing here reads or writes."""

"""Finds, reads and writes specs and tests. The only reader of YAML."""

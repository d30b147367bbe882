"""The ICPC/Kattis package format: `reader/` imports it, and `writer/` exports it.

The format has two generations. "Legacy" is the old one, which DOMjudge extends. "Modern" stands for
2023-07-draft and 2025-09. `names.py` holds the names that the reader and the writer share.
"""

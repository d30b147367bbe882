"""Exports a problem as an ICPC/Kattis package."""

"""Imports an ICPC/Kattis package."""

"""The ICPC/Kattis package format, which DOMjudge also uses."""

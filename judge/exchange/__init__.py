"""Brings problems in and takes them out: packages, loose tests and Competitive Companion."""

"""Imports a Polygon package."""

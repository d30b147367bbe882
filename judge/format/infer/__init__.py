"""Drafts an input format from inputs: first the shape of their lines, then the bounds."""

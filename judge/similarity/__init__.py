"""Ranks pairs of programs by how alike they are. It runs no program, and accuses nobody.

`tokens.py` splits a source in any language into tokens. `features.py` makes of those a set of
features that renaming, comments, layout and the order of functions leave as they are. `ranking.py`
weighs each feature by how rare it is in the class, and scores the pairs. `matches.py` finds the
lines to mark when two programs are shown side by side.
"""

"""Parses the text of a format into a tree, and says what that tree means.

`parser` reads the statements, `item_parser` and `domains` read the items of a line, and `scanner`
reads expressions, which `operators` checks and builds. `narrowing` works in a subtask's condition.
The result is made of the classes in `tree` and `expression`. `rules` holds what validation and
generation share, and `patterns` and `matching` deal with regular expressions.

`expression`, `tree` and `rules` are copied into exported validators, so they must run on Python 3.8
and import only the standard library and each other.
"""

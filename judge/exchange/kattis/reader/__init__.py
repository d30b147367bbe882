"""Imports an ICPC/Kattis package.

`contents.py` parses the package, with `data.py` for its tree of tests and `keys.py` for its YAML
files. `package.py` then has the other modules fill the draft, each with one part of it.

The format's words are used for its own things: a "case" is a test in the package, a "submission"
is a solution, and an "output validator" is a checker or an interactor.
"""

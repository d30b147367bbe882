"""Exports a problem as an ICPC/Kattis package, in one of the dialects of `dialect.py`.

`package.py` judges the solutions, has `groups.py` plan the groups of tests, and then has the other
modules each write one part: `data.py`, `output_validator.py`, `validators.py` (for inputs),
`submissions.py`, `includes.py`, `statements.py` and `extras.py`. `spec.py` gives the keys of
`problem.yaml`. Programs that do not speak the format's protocol go behind the adapter, which
`programs.py` writes.
"""

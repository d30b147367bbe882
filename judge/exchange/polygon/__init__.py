"""Imports a Polygon package.

`package.py` parses `problem.xml`, and `reader.py` has the other modules fill the draft from it:
`programs.py` (checker, interactor and validators), `solutions.py` (graders and solutions),
`tests.py` and `scores.py`.
"""

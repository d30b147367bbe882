"""The family of `kind: python`."""

from judge.languages.families.general import Family


class PythonFamily(Family):
    kind = "python"
    is_python = True

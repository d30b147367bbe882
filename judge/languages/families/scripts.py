"""The family of `kind: scripts`."""

from judge.languages.families.general import Family


class ScriptsFamily(Family):
    kind = "scripts"
    is_for_solutions = False

"""The family of `kind: jvm`."""

from judge.languages.families.general import Family


class JvmFamily(Family):
    kind = "jvm"

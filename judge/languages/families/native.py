"""The family of `kind: c`."""

from judge.languages.families.general import Family


class NativeFamily(Family):
    kind = "c"
    is_native = True

"""The families, by the `kind` that selects each in a language's entry."""

from judge.languages.families.general import Family, InterpretedFamily
from judge.languages.families.jvm import JvmFamily
from judge.languages.families.native import NativeFamily
from judge.languages.families.python import PythonFamily
from judge.languages.families.scripts import ScriptsFamily

_ALL = (Family(), InterpretedFamily(), PythonFamily(), NativeFamily(), JvmFamily(), ScriptsFamily())
FAMILIES = {family.kind: family for family in _ALL}

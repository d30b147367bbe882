"""A problem's own program that is a folder with a `run` script, and perhaps a `build` script."""

from typing import TYPE_CHECKING

from judge.languages.families.general import Family

if TYPE_CHECKING:
    from judge.languages.language import Language

SCRIPTS = ("build", "run")


class ScriptsFamily(Family):
    """The scripts are the units. All other files are theirs to deal with."""

    kind = "scripts"
    is_for_solutions = False

    def is_unit(self, name: str, language: "Language") -> bool:
        return name in SCRIPTS

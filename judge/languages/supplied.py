"""The files that a problem adds to every solution, from the folder that its `supplied:` names.

They are a grader, which starts in the solution's place and calls it, or a library, which the
solution calls. Each family has its own way to tell the two apart.
"""

from pathlib import Path

from judge.languages.families.general import Files
from judge.languages.language import Language


def folder_for(supplied: Path | None, language: Language) -> Path | None:
    """Returns the subfolder named for the language, or else for its family, or else `default`."""
    if supplied is None:
        return None
    for name in (language.id, language.family.kind, "default"):
        if (supplied / name).is_dir():
            return supplied / name
    return None


def warning_for(supplied: Path | None, language: Language) -> str:
    """Returns a warning if the problem supplies a folder that has nothing for this language."""
    if supplied is None or not supplied.is_dir() or folder_for(supplied, language):
        return ""
    return (
        f"nothing is supplied to solutions in {language.name}: "
        f"{supplied.name}/ has neither {language.id}/ nor default/"
    )


def grader_among(units: Files, own: Files, language: Language, is_folder: bool) -> str:
    """Returns the supplied unit that starts in place of the solution's `own` files, or ""."""
    if not units:
        return ""
    return language.family.grader_among(units, own, is_folder)


def name_beside(
    units: Files, grader: str, fixed_name: str, own_name: str, language: Language
) -> str:
    """Returns a one-file solution's name in a build that has these supplied units."""
    return language.family.name_beside(units, grader, fixed_name, own_name)

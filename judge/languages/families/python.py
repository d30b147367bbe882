"""Python, under CPython or PyPy."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from judge.languages.families.general import Family, Files
from judge.languages.named_files import imported_names

if TYPE_CHECKING:
    from judge.languages.language import Language
    from judge.languages.named_files import FileFinder
    from judge.languages.sources import Sources

PRELOAD_VARIABLE = "JUDGE_PRELOAD"
"""Names the modules that a fork server imports once, for all its runs."""

# A comment such as `# coding: gbk` on one of the first two lines.
_OTHER_ENCODING = rb"(.*\n)?[ \t]*#.*coding[:=](?!\s*utf)"


class PythonFamily(Family):
    """The modules that a program imports come along, and a grader imports the solution."""

    kind = "python"
    is_python = True
    loads_modules_at_run_time = True
    starts_solution_unless_grader = True

    def library_env(self, libraries: tuple[Path, ...]) -> tuple[tuple[str, str], ...]:
        if not libraries:
            return ()
        return (("PYTHONPATH", os.pathsep.join(map(str, libraries))),)

    def start_up_env(self, sources: "Sources", language: "Language") -> tuple[tuple[str, str], ...]:
        if not language.preloads:
            return ()
        return ((PRELOAD_VARIABLE, " ".join(_modules_to_preload(sources, language))),)

    def is_unit(self, name: str, language: "Language") -> bool:
        if not language.extensions:  # PyPy claims none, since it is only chosen by name
            return os.path.splitext(name)[1].lower() == ".py"
        return super().is_unit(name, language)

    def declares_encoding(self, content: bytes) -> bool:
        return re.match(_OTHER_ENCODING, content) is not None

    def imported_files(
        self, content: bytes, finder: "FileFinder", own_path: Path, is_helper: bool
    ) -> dict[str, bytes]:
        return finder.imported_by(content, own_path, is_helper)

    def fixed_name(self, path: Path, content: bytes, language: "Language", imported: Files) -> str:
        return "__main__.py" if "main.py" in imported else "main.py"

    def grader_among(self, units: Files, solution: Files, is_folder: bool) -> str:
        from judge.languages.families import python_graders

        return python_graders.find_grader(units, solution, is_folder)

    def name_beside(self, units: Files, grader: str, fixed_name: str, own_name: str) -> str:
        from judge.languages.families import python_graders

        if not grader:
            return fixed_name
        return python_graders.module_for_solution(units, grader, Path(own_name).stem) + ".py"


def _modules_to_preload(sources: "Sources", language: "Language") -> list[str]:
    """Returns the language's groups of modules, up to the last one that the program uses."""
    code = b"\n".join(sources.files[unit] for unit in sources.units)
    imported = {name.partition(".")[0] for name in imported_names(code)}
    groups = list(language.preloads)
    while groups and imported.isdisjoint(groups[-1]):
        groups.pop()
    modules = [module for group in groups for module in group]
    has_own_version = any(name.startswith(tuple(modules)) for name in sources.files)
    return [] if has_own_version else modules

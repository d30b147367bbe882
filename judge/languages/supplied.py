"""Says under which names a one-file solution joins the files that a problem supplies."""

import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path

from judge.languages.language import Language
from judge.languages.named_files import imported_names

_INSTALLED = ("numpy", "scipy")


def is_entry(name: str) -> bool:
    return Path(name).stem.lower() in ("main", "__main__")


def join(
    solution: bytes, fixed_name: str, own_name: str, units: Mapping[str, bytes], language: Language
) -> tuple[str, str]:
    """Returns the solution's name in the build, and the file to start if it is known.

    `units` are the supplied sources. The name depends on what they ask for, and on what the
    solution's file is called only where they ask for that.
    """
    if language.kind == "python":
        return _join_python(solution, own_name, units)
    has_entry = any(map(is_entry, units))
    if fixed_name not in units and (language.kind == "jvm" or not has_entry):
        return fixed_name, ""
    stem, extension = Path(own_name).stem, Path(fixed_name).suffix
    quoted = rb"""["'/]%s(?:\.\w+)?["']|\bmod +%s\b""" % ((re.escape(os.fsencode(stem)),) * 2)
    asked_for = stem + extension not in units and any(re.search(quoted, u) for u in units.values())
    return (stem if asked_for else "solution") + extension, ""


def _join_python(solution: bytes, own_name: str, units: Mapping[str, bytes]) -> tuple[str, str]:
    def top_level(content: bytes) -> set[str]:
        return {name.partition(".")[0] for name in imported_names(content)} - {""}

    present = {Path(name).parts[0].removesuffix(".py") for name in units}
    present |= {*sys.stdlib_module_names, *_INSTALLED}
    missing = {name: top_level(content) - present for name, content in units.items()}
    wanted = set().union(*missing.values())
    entry = next((name for name in ("__main__.py", "main.py") if name in units), "")
    if not entry:
        # A grader imports the solution, whereas a library is imported by it.
        used = top_level(solution).union(*map(top_level, units.values()))
        graders = [name for name in units if missing[name] and Path(name).stem not in used]
        entry = next(filter(is_entry, units), graders[0] if len(graders) == 1 else "")
    if not entry:
        return "main.py", "main.py"
    stem = Path(own_name).stem
    if len(wanted) == 1:
        return f"{wanted.pop()}.py", entry
    by_own_name = stem in wanted or any(f'"{stem}"'.encode() in each for each in units.values())
    return f"{stem if by_own_name and stem not in present else 'solution'}.py", entry

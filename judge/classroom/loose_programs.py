"""Sorts a class's sources into problems where no workspace says what the problems are.

If many students have both `sum.py` and `sort.py`, those are two problems. Otherwise all of a
student's sources are one program. A student who lacks a problem's file takes part with their
unclaimed files, so that renaming a file hides nothing.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from judge.model.names import folded

_LEAST_SHARE_OF_CLASS = 1 / 3

FilesByStudent = Mapping[str, Sequence[Path]]


def files_by_problem(sources: FilesByStudent, known: Collection[str]) -> dict[str, FilesByStudent]:
    """Returns each problem's files. `known` has the ids of any problems in the workspace."""
    names = {student: set().union(*map(_names_of, paths)) for student, paths in sources.items()}
    problems = _problems(list(names.values()), known, sources)
    if not any(len(own & problems.keys()) > 1 for own in names.values()):
        is_one_problem = len(problems.keys() & set(map(folded, known))) < 2
        if is_one_problem:
            return {next(iter(problems.values()), ""): sources}

    result: dict[str, FilesByStudent] = {}
    for name, problem in problems.items():
        files = {}
        for student, paths in sources.items():
            named = [path for path in paths if name in _names_of(path)]
            unclaimed = [path for path in paths if _names_of(path).isdisjoint(problems)]
            files[student] = named or unclaimed
        result[problem] = files
    return result


def _names_of(path: Path) -> set[str]:
    return {folded(name) for name in (*path.parent.parts, path.stem)}


def _problems(
    names: list[set[str]], known: Collection[str], sources: FilesByStudent
) -> dict[str, str]:
    """Maps each problem's folded name to its id. The workspace's problems come before guesses."""
    used = set().union(*names)
    in_workspace = {folded(problem): problem for problem in known if folded(problem) in used}
    if in_workspace:
        return in_workspace
    counts = Counter(name for paths in sources.values() for name in set(map(_task_name, paths)))
    least = max(2, _LEAST_SHARE_OF_CLASS * len(sources))
    return {name: name for name in sorted(counts) if counts[name] >= least}


def _task_name(path: Path) -> str:
    """Returns `sum` for both `sum.py` and `sum/main.py`."""
    stem = folded(path.stem)
    return folded(path.parent.name) if stem == "main" and path.parent.name else stem

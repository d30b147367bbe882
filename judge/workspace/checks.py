"""Finds the files under `checks/`, which test a problem's validators and its checker."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.workspace.discovery import walk

FOLDER = "checks"
PARTS = {
    "invalid-input": (".in",),
    "wrong-output": (".in", ".out", ".got"),
    "right-output": (".in", ".out", ".got"),
}


class Check(NamedTuple):
    kind: str
    name: str
    files: tuple[Path, ...]
    """The input and, for an output, the answer and what is to be judged. Some may be missing."""


def checks_in(problem_folder: Path) -> Iterator[Check]:
    """Yields the checks. A file that belongs to none is one of its own, of no kind."""
    folder = problem_folder / FOLDER
    seen = set()
    for path in map(Path, sorted(walk(folder)) if folder.is_dir() else ()):
        kind, stem = path.parts[0], str(path).removesuffix(path.suffix)
        if path.suffix not in PARTS.get(kind, ()):
            yield Check("", str(path), (folder / path,))
        elif stem not in seen:
            seen.add(stem)
            files = tuple(folder / (stem + extension) for extension in PARTS[kind])
            yield Check(kind, stem.removeprefix(f"{kind}/"), files)

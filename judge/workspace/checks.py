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
"""For each kind of check, which is also its subfolder, the extensions of its files."""


class Check(NamedTuple):
    """An input that must be refused, or an output that must be accepted or rejected."""

    kind: str
    """A key of `PARTS`, or "" for a file that belongs to no check."""
    name: str
    files: tuple[Path, ...]
    """The input and, for an output, the answer and what is to be judged. Some may be missing."""


def checks_in(problem_folder: Path) -> Iterator[Check]:
    """Yields the checks, and a `Check` with no kind for each stray file among them."""
    folder = problem_folder / FOLDER
    if not folder.is_dir():
        return
    seen = set()
    for path in map(Path, sorted(walk(folder))):
        kind = path.parts[0]
        stem = str(path).removesuffix(path.suffix)
        if path.suffix not in PARTS.get(kind, ()):
            yield Check("", str(path), (folder / path,))
        elif stem not in seen:
            seen.add(stem)
            files = tuple(folder / (stem + extension) for extension in PARTS[kind])
            yield Check(kind, stem.removeprefix(f"{kind}/"), files)

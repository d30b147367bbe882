"""Who handed in what, from folders and zips as people make them."""

import os
import tempfile
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.exchange import archive
from judge.languages.language import Languages
from judge.model.errors import UsageError
from judge.model.events import Listener, Notice
from judge.model.names import natural_key

_CLASS_FILES = 2_000_000
_STUDENT_FILES, _STUDENT_BYTES = 5_000, 256 << 20


class Handin(NamedTuple):
    student: str
    problem: str
    path: Path | None
    reason: str = ""
    """Why there is nothing to judge."""


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()


def _stem(path: Path) -> str:
    return path.name if path.is_dir() else path.stem


def printable(name: str) -> str:
    """macOS stores Hangul decomposed, and a name on disk need not be UTF-8 at all."""
    return unicodedata.normalize("NFC", archive.decode_name(os.fsencode(name)))


class Roster:
    def __init__(
        self, problems: Sequence[str], by_name_only: bool, languages: Languages, temporary: Path
    ) -> None:
        """Unless `by_name_only`, there is one problem, and a student's only source answers it."""
        self._problems = problems
        self._ids = {_folded(problem) for problem in problems}
        self._by_name_only = by_name_only
        self._languages = languages
        self._temporary = temporary

    def read(self, source: Path, ignored: Path, listener: Listener) -> list[Handin]:
        if not source.exists():
            raise UsageError("no such file or folder", "Check the path.", source)
        troubles: list[tuple[str, str]] = []
        folder = source.resolve()
        if not source.is_dir():
            folder = Path(tempfile.mkdtemp(dir=self._temporary))
            archive.unpack(source, folder, lambda *each: troubles.append(each), _CLASS_FILES)
        for name, trouble in troubles:
            listener(Notice(f"warning: {name} {trouble}, and was left out"))
        entries = [each for each in archive.visible_entries(folder) if each != ignored]
        while len(entries) == 1 and self._is_wrapper(entries[0]):
            entries = [each for each in archive.visible_entries(entries[0]) if each != ignored]

        students: dict[str, list[Path]] = {}
        for entry in entries:
            if entry.is_dir() or entry.suffix.lower() == ".zip" or not self._by_name_only:
                students.setdefault(printable(_stem(entry)), []).append(entry)
            else:
                listener(Notice(f"warning: {entry.name} is in no student's folder; see --problem"))
        if not students:
            fix = "Lay it out as STUDENT/PROBLEM.py, or give --problem ID."
            raise UsageError("holds no submissions", fix, source)
        return [
            handin
            for student in sorted(students, key=natural_key)
            for handin in self._handins(student, students[student])
        ]

    def _is_wrapper(self, path: Path) -> bool:
        """Or else it is the folder of a class's only student."""
        inside = archive.visible_entries(path)
        if path.is_symlink() or not inside:
            return False
        if any(each.is_dir() and _folded(each.name) not in self._ids for each in inside):
            return not any(_folded(_stem(each)) in self._ids for each in inside if each.is_file())
        if any(_folded(_stem(each)) in self._ids for each in inside):
            return False
        handed_in = [e for e in inside if e.suffix.lower() == ".zip" or self._is_source(e)]
        if self._by_name_only:
            return any(each.suffix.lower() == ".zip" for each in handed_in)
        return len(handed_in) > 1

    def _is_source(self, path: Path) -> bool:
        return self._languages.of_file(path.name) is not None

    def _contents(self, path: Path, troubles: list[str], depth: int = 0) -> Iterator[Path]:
        """Files, and folders named for a problem. A link could lead to the reference solution."""
        if path.is_symlink():
            troubles.append(f"{path.name} is a link")
        elif path.is_dir() and depth and self._is_project(path):
            yield path
        elif path.is_dir() and depth < 20:
            try:
                entries = archive.visible_entries(path)
            except OSError as error:
                raise UsageError(f"cannot be read: {error.strerror}", "Mend that.", path) from None
            for entry in entries:
                yield from self._contents(entry, troubles, depth + 1)
        elif path.suffix.lower() == ".zip" and not path.is_relative_to(self._temporary / "inner"):
            (self._temporary / "inner").mkdir(exist_ok=True)
            folder = Path(tempfile.mkdtemp(dir=self._temporary / "inner"))
            try:
                archive.unpack(
                    path,
                    folder,
                    lambda name, trouble: troubles.append(f"{name} {trouble}"),
                    _STUDENT_FILES,
                    _STUDENT_BYTES,
                )
            except UsageError as error:
                troubles.append(f"{path.name} {error.problem}")
            yield from self._contents(folder, troubles, depth + 1)
        elif path.is_file():
            yield path

    def _is_project(self, folder: Path) -> bool:
        """A folder named for a problem is one program, unless a file in it has that name too."""
        name = _folded(folder.name)
        inside = archive.visible_entries(folder) if name in self._ids else []
        sources = [each for each in inside if self._is_source(each)]
        return len(sources) > 1 or (bool(inside) and all(_folded(e.stem) != name for e in sources))

    def _handins(self, student: str, entries: list[Path]) -> Iterator[Handin]:
        troubles: list[str] = []
        files = [file for entry in entries for file in self._contents(entry, troubles)]
        for problem in self._problems:
            named = [file for file in files if _folded(_stem(file)) == _folded(problem)]
            pools = [named] if self._by_name_only else [named, files]
            usable = ([f for f in pool if f.is_dir() or self._is_source(f)] for pool in pools)
            candidates = next(filter(None, usable), [])
            listed = ", ".join(
                printable(file.name) for file in (candidates or pools[-1] or files)[:6]
            )
            if len(candidates) == 1:
                yield Handin(student, problem, candidates[0])
                continue
            if candidates:
                reason = f"several candidate files: {listed}"
            elif pools[-1]:
                reason = f"unknown language: {listed}"
            else:
                reason = f"no file for {problem}" + (f"; found {listed}" if listed else "")
            yield Handin(student, problem, None, "; ".join([reason, *map(printable, troubles[:3])]))

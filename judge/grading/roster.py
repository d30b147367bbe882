"""Who handed in what, from folders and zips as people make them."""

import filecmp
import os
import tempfile
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.exchange import archive
from judge.grading import gradebook
from judge.languages.language import Languages
from judge.model.errors import UsageError
from judge.model.events import Listener, Notice
from judge.model.names import natural_key
from judge.workspace.discovery import walk

_CLASS_FILES = 2_000_000
_PAPERWORK = ("readme", "index", "roster", "grades", "license")
_PROJECT_FOLDERS = ("src", "source", "code", "doc", "docs", "test", "tests", "bin", "build", "out")
_STUDENT_FILES, _STUDENT_BYTES = 5_000, 256 << 20


class Submission(NamedTuple):
    student: str
    problem: str
    path: Path | None
    reason: str = ""
    """Why there is nothing to judge."""
    folder: Path | None = None
    """The student's own folder, from which the files that the program names may come."""


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()


def _stem(path: Path) -> str:
    return path.name if path.is_dir() else path.stem


def printable(name: str, encoding: str | None) -> str:
    # macOS stores Hangul decomposed, and a name on disk need not be UTF-8 at all.
    return unicodedata.normalize("NFC", archive.decode_name(os.fsencode(name), encoding))


def _without_copies(paths: list[Path]) -> list[Path]:
    kept: list[Path] = []
    for path in paths:
        if not any(each.suffix == path.suffix and filecmp.cmp(each, path, False) for each in kept):
            kept.append(path)
    return kept


class Roster:
    def __init__(
        self,
        problems: Sequence[str],
        every_id: Sequence[str],
        by_name_only: bool,
        languages: Languages,
        temporary: Path,
    ) -> None:
        """Unless `by_name_only`, there is one problem, and a student's only source answers it."""
        self._problems = problems
        self._ids = {_folded(problem) for problem in (*problems, *every_id)}
        self._by_name_only = by_name_only
        self._languages = languages
        self._temporary = temporary
        self._encoding = languages.encoding

    def read(self, source: Path, ignored: Path, listener: Listener) -> list[Submission]:
        if not source.exists():
            raise UsageError("no such file or folder", "Check the path.", source)
        troubles: list[tuple[str, str]] = []
        folder = source.resolve()
        if not source.is_dir():
            folder = Path(tempfile.mkdtemp(dir=self._temporary))
            archive.unpack(
                source, folder, lambda *each: troubles.append(each), self._encoding, _CLASS_FILES
            )
        for name, trouble in troubles:
            listener(Notice.warning(f"{name} {trouble}, and was left out"))
        if folder == ignored:
            raise UsageError("is also the folder for the results", "Choose another --out.", source)
        entries = self._class_level(folder, ignored)
        if entries and all(e.is_dir() and _folded(e.name) in self._ids for e in entries):
            fix = "Grade each by itself: judge grade PATH/ID --problem ID"
            raise UsageError("has a folder for each problem, not for each student", fix, source)
        students: dict[str, list[Path]] = {}
        for entry in entries:
            if self._could_be_student(entry):
                students.setdefault(printable(_stem(entry), self._encoding), []).append(entry)
            else:
                listener(Notice.warning(f"{entry.name} is no student's, and was left out"))
        if not students:
            fix = "Lay it out as STUDENT/PROBLEM.py, or give --problem ID."
            raise UsageError("holds no submissions", fix, source)
        return [
            submission
            for student in sorted(students, key=natural_key)
            for submission in self._submissions(student, students[student])
        ]

    def _class_level(self, folder: Path, ignored: Path) -> list[Path]:
        """Returns the entries of the folder that holds the students, below any wrappers."""
        entries = [
            each
            for each in archive.visible_entries(folder)
            if each != ignored and not os.path.exists(each / gradebook.FILE)
        ]
        possible = [each for each in entries if self._could_be_student(each)]
        if len(possible) == 1 and not possible[0].is_symlink() and self._is_wrapper(possible[0]):
            return self._class_level(possible[0], ignored)
        return entries

    def _could_be_student(self, entry: Path) -> bool:
        if entry.is_dir() or entry.suffix.lower() == ".zip":
            return True
        return not self._by_name_only and _folded(entry.stem) not in _PAPERWORK

    def _is_wrapper(self, folder: Path) -> bool:
        """Says whether the folder holds the students, and is not itself the only student's."""
        inside = archive.visible_entries(folder)
        groups = [
            each
            for each in inside
            if (each.is_dir() or each.suffix.lower() == ".zip")
            and _folded(_stem(each)) not in self._ids
        ]
        if any(_folded(_stem(each)) in self._ids for each in inside):  # perhaps a starter file
            return len(groups) > 1
        if groups:
            return not all(_folded(each.name) in _PROJECT_FOLDERS for each in groups)
        return not self._by_name_only and sum(map(self._is_source, inside)) > 1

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
                    self._encoding,
                    _STUDENT_FILES,
                    _STUDENT_BYTES,
                )
            except UsageError as error:
                troubles.append(f"{path.name} {error.problem}")
            yield from self._contents(folder, troubles, depth + 1)
        elif path.is_file():
            yield path

    def _is_project(self, folder: Path) -> bool:
        # A folder named for a problem is one program, if it holds sources.
        return _folded(folder.name) in self._ids and any(
            map(self._is_source, map(Path, walk(folder)))
        )

    def _own(self, file: Path, entries: list[Path]) -> Path | None:
        """Returns the student's folder, or unpacked zip, that holds the file."""
        inner = self._temporary / "inner"
        return next(
            (
                up
                for up in (file, *file.parents)
                if up.is_dir() and (up in entries or up.parent == inner)
            ),
            None,
        )

    def _submissions(self, student: str, entries: list[Path]) -> Iterator[Submission]:
        troubles: list[str] = []
        files = [file for entry in entries for file in self._contents(entry, troubles)]
        unnamed = [file for file in files if _folded(_stem(file)) not in self._ids]
        for problem in self._problems:
            named = [file for file in files if _folded(_stem(file)) == _folded(problem)]
            pools = [named] if self._by_name_only else [named, unnamed]
            usable = ([f for f in pool if f.is_dir() or self._is_source(f)] for pool in pools)
            candidates = _without_copies(next(filter(None, usable), []))
            shown = (candidates or pools[-1] or files)[:6]
            depth = 1 if len({file.name for file in shown}) == len(shown) else 2
            listed = ", ".join("/".join(file.parts[-depth:]) for file in shown)
            if len(candidates) == 1:
                yield Submission(
                    student, problem, candidates[0], "", self._own(candidates[0], entries)
                )
                continue
            if candidates:
                reason = f"several candidate files: {listed}"
            elif pools[-1]:
                reason = f"unknown language: {listed}"
            else:
                reason = f"no file for {problem}" + (f"; found {listed}" if listed else "")
            reason = "; ".join([reason, *troubles[:3]])
            yield Submission(student, problem, None, printable(reason, self._encoding))

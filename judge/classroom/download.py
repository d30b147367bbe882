"""Opens what a teacher has, a folder or an archive, and finds the hand-ins in it.

The first platform whose reader accounts for most of the entries wins. If none does, each folder or
archive is a student. A single folder around all that, as a zip often has, is entered first.
"""

import os
import re
import tempfile
from collections import Counter
from collections.abc import Collection
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from judge.bulk.store import STORE_FILE
from judge.classroom.platforms import READERS, Attempt, Entries, Platform
from judge.exchange import archive
from judge.exchange.archive import Trouble, printable
from judge.languages.settings import Settings
from judge.model.errors import UsageError
from judge.model.names import folded
from judge.workspace.warnings import listed

_MOST_FILES = 2_000_000
_PAPERWORK = ("readme", "index", "roster", "grades", "license", "instructions", "rubric")
_HANDOUTS = ("task", "assignment", "statement", "problem", "problems")
_RESULTS = ("results", "grades", "report", "feedback", "upload", "adjust")
_DATA_SUFFIXES = (
    ".csv", ".tsv", ".xls", ".xlsx", ".db", ".sqlite", ".json", ".yml", ".yaml", ".log",
)  # fmt: skip
_DOCUMENT_SUFFIXES = (".pdf", ".txt", ".md", ".html", ".png", ".jpg")
_PROJECT_FOLDERS = ("src", "source", "code", "doc", "docs", "test", "tests", "bin", "build", "out")
_PLATFORM_MADE_NAME = re.compile(
    r"\d{4}-\d\d-\d\d"  # a date
    r"|\d{4,}\D+\d{4,}\D"  # two long numbers, and more text
    r"|^submission_\d+$|_attempt_|assignsubmission"
)
_INNER_TAR_SUFFIX = re.compile(r"(?i)\.tar(?=\.\w+$)")


class Download(NamedTuple):
    """The hand-ins of a class."""

    platform: Platform
    last_attempts: list[Attempt]
    """One for each student."""
    attempt_count: int
    """The number of all attempts, including the earlier ones."""
    unused: list[str]
    """The names of the entries that are part of no hand-in."""
    damaged: dict[Path, Trouble]
    """The files that could not be unpacked, and why. Each is there, but empty."""
    strays: tuple[str, ...] = ()
    """Those of the unused entries that could be somebody's hand-in."""


class DownloadReader:
    """Reads one download."""

    def __init__(
        self,
        source: Path,
        problem_ids: Collection[str],
        settings: Settings,
        *,
        by_name_only: bool,
        ignored: Collection[Path],
    ) -> None:
        """Unless `by_name_only`, a single file such as `ann.py` may be a whole hand-in.

        `ignored` has the real paths of the command's other files, such as the roster.
        """
        self._source = source
        self._problem_ids = set(map(folded, problem_ids))
        self._languages = settings.languages
        self._encoding = settings.encoding
        self._by_name_only = by_name_only
        self._ignored = ignored
        self._unused: list[str] = []
        self._damaged: dict[Path, Trouble] = {}

    def read(self, temporary: Path) -> Download:
        """Finds the hand-ins. An archive is unpacked into the folder `temporary`."""
        source = self._source
        if not source.exists():
            raise UsageError("no such file or folder", "Check the path.", source)
        if source.resolve() in self._ignored:
            raise UsageError("is also the folder for the results", "Choose another --out.", source)
        folder = source.resolve() if source.is_dir() else self._unpack(temporary)
        platform, parts = self._recognise(folder)
        attempts = _whole_attempts(parts)
        last_by_key = {attempt.key: attempt for attempt in attempts}
        return Download(
            platform,
            last_attempts=list(last_by_key.values()),
            attempt_count=len(attempts),
            unused=self._unused,
            damaged=self._damaged,
            strays=tuple(name for name in self._unused if self._could_be_work(name)),
        )

    def _unpack(self, temporary: Path) -> Path:
        # The folder keeps the archive's name, which GitHub Classroom's reader looks at.
        folder = Path(tempfile.mkdtemp(dir=temporary), _stem(self._source.name, self._source))
        folder.mkdir()
        troubles = archive.unpack_what_can_be(self._source, folder, self._encoding, _MOST_FILES)
        for name, trouble in troubles.items():
            if archive.leave_empty(folder, name):  # so that its student is not lost
                self._damaged[folder / name] = trouble
            else:
                self._unused.append(f"{name} ({trouble})")
        return folder

    def _entries(self, folder: Path) -> Entries:
        paths = (path for path in archive.visible_entries(folder) if path not in self._ignored)
        return {printable(path.name, self._encoding): path for path in paths}

    def _recognise(self, folder: Path) -> tuple[Platform, list[Attempt]]:
        """Returns the folder's layout, and the parts of the hand-ins in it."""
        entries = self._entries(folder)
        students = {
            name: path for name, path in entries.items() if self._could_be_student(name, path)
        }
        for platform in READERS:
            parts = self._read_as(platform, folder, entries, students)
            if parts:
                return platform, parts
        self._unused += [name for name in entries if name not in students]
        if len(students) == 1:
            [only] = students.values()
            if self._is_wrapper(only):
                return self._recognise(only)
        self._require_plain_layout(entries, students)
        return Platform.PLAIN, [_plain_attempt(name, path) for name, path in students.items()]

    def _read_as(
        self, platform: Platform, folder: Path, entries: Entries, students: Entries
    ) -> list[Attempt]:
        """Returns what a platform's reader finds, or nothing if it leaves too much unexplained."""
        parts = list(READERS[platform](folder, entries))
        used = {path for part in parts for path in (*part.files.values(), *part.used)}
        unexplained = set(students.values()) - used
        if not parts or len(unexplained) > len(used) / 2:
            return []
        self._unused += [name for name, path in entries.items() if path not in used]
        return [part._replace(name=printable(part.name, self._encoding)) for part in parts]

    def _require_plain_layout(self, entries: Entries, students: Entries) -> None:
        """Raises UsageError unless the entries look as if they were named after students."""
        if not students:
            seen = f", only {listed(list(entries), 4)}" if entries else ""
            fix = "Lay it out as STUDENT/PROBLEM.py, or give --problem ID."
            raise UsageError(f"holds no submissions{seen}", fix, self._source)
        problems = [path for name, path in students.items() if self._is_problem(name, path)]
        are_all_problems = len(problems) == len(students)
        if are_all_problems and all(map(Path.is_dir, problems)):
            fix = "Grade each by itself: judge grade PATH/ID --problem ID"
            trouble = "has a folder for each problem, not for each student"
            raise UsageError(trouble, fix, self._source)
        is_one_students_work = are_all_problems and not any(map(Path.is_dir, problems))
        if is_one_students_work or _is_from_unknown_platform(students):
            platforms = ", ".join(platform.value for platform in READERS)
            fix = f"Give a download from {platforms}; or lay it out as STUDENT/PROBLEM.py."
            trouble = f"has a layout that is not known: {listed(list(students), 4)}"
            raise UsageError(trouble, fix, self._source)

    def _is_problem(self, name: str, path: Path) -> bool:
        """Says whether an entry is named after a problem."""
        return folded(_stem(name, path)) in self._problem_ids

    def _could_be_student(self, name: str, path: Path) -> bool:
        if _is_container(name, path):
            return not _is_results_folder(path)
        if self._by_name_only or folded(_stem(name, path)) in _PAPERWORK:
            return False
        return path.suffix.lower() not in _DATA_SUFFIXES + _DOCUMENT_SUFFIXES

    def _could_be_work(self, name: str) -> bool:
        """Says whether an unused entry could be a student's, as `bob_sum.py.txt` could."""
        stem, suffix = os.path.splitext(folded(name))
        if suffix in _DATA_SUFFIXES or stem in self._problem_ids:
            return False
        if suffix in _DOCUMENT_SUFFIXES and stem in _HANDOUTS:
            return False
        return stem not in _PAPERWORK + _RESULTS

    def _is_wrapper(self, folder: Path) -> bool:
        """Says whether the folder holds the students, and is not itself the only student's."""
        if folder.is_symlink() or not folder.is_dir():
            return False
        entries = self._entries(folder)
        if any(list(reader(folder, entries)) for reader in READERS.values()):
            return True
        others = {name: path for name, path in entries.items() if not self._is_problem(name, path)}
        containers = [name for name, path in others.items() if _is_container(name, path)]
        if len(others) < len(entries):  # a student's program, or a starter file among students
            return len(containers) > 1
        if containers:
            return not all(folded(name) in _PROJECT_FOLDERS for name in containers)
        sources = [
            name for name in entries if self._languages.of_file(name) or name.endswith(".ipynb")
        ]
        return len(sources) > 1 and not self._by_name_only


def _stem(name: str, path: Path) -> str:
    """Returns a folder's name, or a file's without its extension: `ann` for `ann.tar.gz`."""
    if path.is_dir():
        return name
    stem, _ = os.path.splitext(_INNER_TAR_SUFFIX.sub("", name))
    return stem


def _is_container(name: str, path: Path) -> bool:
    return path.is_dir() or archive.is_archive(name)


def _is_results_folder(path: Path) -> bool:
    """Says whether this is the output folder of an earlier `grade`."""
    if not os.path.exists(path / STORE_FILE):
        return False
    return all(entry.name.split(".")[0] in _RESULTS for entry in archive.visible_entries(path))


def _is_from_unknown_platform(entries: Entries) -> bool:
    """Says whether most of the names look made by a program, and not like students' names."""
    stems = [_stem(name, path) for name, path in entries.items()]
    made = [stem for stem in stems if _PLATFORM_MADE_NAME.search(stem)]
    return len(made) > len(stems) / 2


def _plain_attempt(name: str, path: Path) -> Attempt:
    student = _stem(name, path)
    files = {"": path} if path.is_dir() else {name: path}
    return Attempt(key=student, name=student, files=files)


def _whole_attempts(parts: list[Attempt]) -> list[Attempt]:
    """Joins the parts that belong together. Each student's attempts come in order of time."""

    def key_and_time(part: Attempt) -> tuple[str, float]:
        return part.key, part.time.timestamp() if part.time else 0

    groups = groupby(sorted(parts, key=key_and_time), key_and_time)
    return [_joined(list(group)) for _, group in groups]


def _joined(parts: list[Attempt]) -> Attempt:
    """Makes one attempt of its parts. Files with the same name go into numbered folders."""
    name_counts = Counter(name for part in parts for name in part.files)
    files = {}
    feedback_name = ""
    for number, part in enumerate(parts, 1):
        feedback_name = feedback_name or part.feedback_name
        for name, path in part.files.items():
            unique_name = name if name_counts[name] == 1 else f"{number}/{name}"
            files[unique_name] = path
    is_late = any(part.is_late for part in parts)
    return parts[0]._replace(files=files, is_late=is_late, feedback_name=feedback_name)

"""Opens what a teacher has, a folder or an archive, and finds the students in it."""

import os
import re
import tempfile
from collections import Counter
from collections.abc import Collection
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from judge.bulk.store import STORE_FILE
from judge.classroom.platforms import ADAPTERS, Attempt, Entries
from judge.exchange import archive
from judge.exchange.archive import Trouble, printable
from judge.languages.settings import Settings
from judge.model.errors import UsageError
from judge.model.names import folded
from judge.workspace.warnings import listed

PLAIN = "plain folders"
_CLASS_FILES = 2_000_000
_PAPERWORK = ("readme", "index", "roster", "grades", "license", "instructions", "rubric")
_RECORDS = (".csv", ".tsv", ".xls", ".xlsx", ".db", ".sqlite", ".json", ".yml", ".yaml", ".log")
_DOCUMENTS = (".pdf", ".txt", ".md", ".html", ".png", ".jpg")
_RESULTS = ("results", "grades", "report", "feedback", "upload", "adjust")
_PROJECT_FOLDERS = ("src", "source", "code", "doc", "docs", "test", "tests", "bin", "build", "out")
_MACHINE_MADE = r"\d{4}-\d\d-\d\d|\d{4,}\D+\d{4,}\D|^submission_\d+$|_attempt_|assignsubmission"


class Download(NamedTuple):
    platform: str
    last_attempts: list[Attempt]
    """One for each student."""
    attempts: int
    unused: list[str]
    damaged: dict[Path, Trouble]
    """The files that could not be unpacked, and why. Each is there, but empty."""
    strays: tuple[str, ...] = ()
    """Those of the unused entries that could be somebody's hand-in."""


def _stem(name: str, path: Path) -> str:
    return name if path.is_dir() else os.path.splitext(re.sub(r"(?i)\.tar(?=\.\w+$)", "", name))[0]


class DownloadReader:
    def __init__(
        self,
        ids: Collection[str],
        by_name_only: bool,
        settings: Settings,
        ignored: Collection[Path],
    ) -> None:
        """Unless `by_name_only`, a single file may be a student's whole hand-in."""
        self._ids = set(map(folded, ids))
        self._by_name_only = by_name_only
        self._languages = settings.languages
        self._encoding = settings.encoding
        self._ignored = ignored

    def read(self, source: Path, temporary: Path) -> Download:
        if not source.exists():
            raise UsageError("no such file or folder", "Check the path.", source)
        folder, unused, damaged = source.resolve(), [], {}
        if folder in self._ignored:
            raise UsageError("is also the folder for the results", "Choose another --out.", source)
        if not source.is_dir():
            folder = Path(tempfile.mkdtemp(dir=temporary), _stem(source.name, source))
            folder.mkdir()
            troubles = archive.unpack_what_can_be(source, folder, self._encoding, _CLASS_FILES)
            for name, trouble in troubles.items():
                if archive.leave_empty(folder, name):  # so that its student is not lost
                    damaged[folder / name] = trouble
                else:
                    unused.append(f"{name} ({trouble})")
        platform, parts = self._recognise(folder, unused, source)
        attempts = _joined(parts)
        last = list({each.key: each for each in attempts}.values())
        strays = tuple(filter(self._could_be_work, unused))
        return Download(platform, last, len(attempts), unused, damaged, strays)

    def _could_be_work(self, name: str) -> bool:
        stem, suffix = os.path.splitext(folded(name))
        is_paper = stem in _PAPERWORK + _RESULTS or suffix in _RECORDS + _DOCUMENTS
        return not (is_paper or stem in self._ids)

    def _entries(self, folder: Path) -> dict[str, Path]:
        return {
            printable(each.name, self._encoding): each
            for each in archive.visible_entries(folder)
            if each not in self._ignored
        }

    def _recognise(
        self, folder: Path, unused: list[str], source: Path
    ) -> tuple[str, list[Attempt]]:
        entries = self._entries(folder)
        people = {
            name: path for name, path in entries.items() if self._could_be_student(name, path)
        }
        for platform, adapter in ADAPTERS:
            parts = list(adapter(folder, entries))
            used = {path for each in parts for path in (*each.files.values(), *each.used)}
            if parts and 2 * len(set(people.values()) - used) <= len(used):
                unused += (name for name, path in entries.items() if path not in used)
                encoding = self._encoding
                return platform, [p._replace(name=printable(p.name, encoding)) for p in parts]
        unused += (name for name in entries if name not in people)
        if len(people) == 1 and self._is_wrapper(*people.values()):
            return self._recognise(min(people.values()), unused, source)
        self._refuse_the_unknown(entries, people, source)
        stems = ((_stem(name, path), name, path) for name, path in people.items())
        return PLAIN, [Attempt(s, s, {"" if p.is_dir() else n: p}) for s, n, p in stems]

    def _refuse_the_unknown(self, entries: Entries, people: Entries, source: Path) -> None:
        if people and all(p.is_dir() and folded(name) in self._ids for name, p in people.items()):
            fix = "Grade each by itself: judge grade PATH/ID --problem ID"
            raise UsageError("has a folder for each problem, not for each student", fix, source)
        fix = "Lay it out as STUDENT/PROBLEM.py, or give --problem ID."
        if not people:
            seen = f", only {listed(list(entries), 4)}" if entries else ""
            raise UsageError(f"holds no submissions{seen}", fix, source)
        odd = [name for name, p in people.items() if re.search(_MACHINE_MADE, _stem(name, p))]
        loose = [_stem(name, path) for name, path in people.items() if not path.is_dir()]
        if 2 * len(odd) > len(people) or (
            loose and all(folded(s) in self._ids for s in loose) and len(loose) == len(people)
        ):
            known = ", ".join(name for name, _ in ADAPTERS)
            fix = f"Give a download from {known}; or lay it out as STUDENT/PROBLEM.py."
            raise UsageError(
                f"has a layout that is not known: {listed(list(people), 4)}", fix, source
            )

    def _could_be_student(self, name: str, path: Path) -> bool:
        if path.is_dir() or archive.is_archive(name):
            has_gradebook = os.path.exists(path / STORE_FILE)
            own = archive.visible_entries(path) if has_gradebook else []
            return not (own and all(each.name.partition(".")[0] in _RESULTS for each in own))
        is_paper = (
            folded(_stem(name, path)) in _PAPERWORK or path.suffix.lower() in _RECORDS + _DOCUMENTS
        )
        return not (self._by_name_only or is_paper)

    def _is_wrapper(self, folder: Path) -> bool:
        """Says whether the folder holds the students, and is not itself the only student's."""
        if folder.is_symlink() or not folder.is_dir():
            return False
        inside = self._entries(folder)
        if any(any(adapter(folder, inside)) for _, adapter in ADAPTERS):
            return True
        named = [name for name, path in inside.items() if folded(_stem(name, path)) in self._ids]
        groups = [
            n for n, p in inside.items() if (p.is_dir() or archive.is_archive(n)) and n not in named
        ]
        if named:  # perhaps a starter file
            return len(groups) > 1
        if groups:
            return not all(folded(name) in _PROJECT_FOLDERS for name in groups)
        return not self._by_name_only and sum(bool(self._languages.of_file(n)) for n in inside) > 1


def _joined(parts: list[Attempt]) -> list[Attempt]:
    """Returns whole attempts, each student's in the order of their times."""

    def place(part: Attempt) -> tuple[str, float]:
        return part.key, (part.time or datetime.fromtimestamp(0)).timestamp()

    return [_whole(list(own)) for _, own in groupby(sorted(parts, key=place), place)]


def _whole(parts: list[Attempt]) -> Attempt:
    names = Counter(name for part in parts for name in part.files)
    files = {
        name if names[name] == 1 else f"{number}/{name}": path
        for number, part in enumerate(parts, 1)
        for name, path in part.files.items()
    }
    back = next(filter(None, (part.feedback_name for part in parts)), "")
    return parts[0]._replace(files=files, is_late=any(p.is_late for p in parts), feedback_name=back)

"""Notices when a test file is edited while solutions are being judged on it.

An input and its answer are read at different moments. If both were replaced in between, a right
solution would be run on the old input and compared with the new answer. So the state of each file
is noted before judging starts, and a result only counts if the files are still in that state.
"""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from judge.model.problem import TestCase


class _FileVersion(NamedTuple):
    inode: int
    size: int
    modified_ns: int


class TestVersions:
    """The state of some tests' files at the moment when this was made."""

    def __init__(self, tests: Iterable[TestCase]) -> None:
        self._versions = {path: _version_of(path) for test in tests for path in _files_of(test)}

    def has_changed(self, test: TestCase) -> bool:
        """Says whether a file of the test has since been edited, replaced or removed."""
        return any(_version_of(path) != self._versions[path] for path in _files_of(test))


def _files_of(test: TestCase) -> list[Path]:
    return [part for part in (test.input, test.answer) if isinstance(part, Path)]


def _version_of(path: Path) -> _FileVersion | None:
    try:
        status = os.stat(path)
    except OSError:  # reading the test will report this
        return None
    return _FileVersion(status.st_ino, status.st_size, status.st_mtime_ns)

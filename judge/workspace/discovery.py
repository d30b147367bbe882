"""Lists the files in a folder, and makes tests of them.

`pair_files` applies a list of rules, each to the files that the earlier ones have left: the fixed
namings, then the words in the names, and last what to do with half a test.
"""

import os
import re
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from judge.model.errors import UsageError
from judge.model.names import is_clutter, order_of_test
from judge.model.problem import TestCase
from judge.workspace.namings import ClassifiedFile, classify
from judge.workspace.pairing import pair_by_words
from judge.workspace.text import unreadable

_ARCHIVE = r"(?i)\.(zip|tar|tgz|tbz2?|txz|gz|bz2|xz|zst|7z|rar|kpp)$"
_NEARBY_DEPTH = 3
_MOST_NEARBY_ENTRIES = 5000


class FoundTests(NamedTuple):
    """The tests that some files make."""

    tests: tuple[TestCase, ...] = ()
    links: tuple[Path, ...] = ()
    """Where links among the files lead."""
    unused: tuple[Path, ...] = ()
    """The files that are part of no test."""


def walk(folder: Path) -> Iterator[str]:
    """Yields the files below `folder`, less clutter, as relative paths."""
    return (path for path, entry in _entries_below(folder) if not _is_folder(entry))


def _entries_below(folder: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Yields files and folders with their relative paths. Links are followed, but not in loops."""
    waiting = [("", [os.path.realpath(folder)])]
    while waiting:
        prefix, ancestors = waiting.pop()
        try:
            entries = list(os.scandir(folder / prefix))
        except OSError as error:
            raise unreadable(folder / prefix, error) from None
        for entry in entries:
            if is_clutter(entry.name):
                continue
            yield prefix + entry.name, entry
            if _is_folder(entry):
                real = os.path.realpath(entry.path)
                if real not in ancestors:
                    waiting.append((f"{prefix}{entry.name}/", [*ancestors, real]))


def _is_dead_link(entry: os.DirEntry[str]) -> bool:
    return entry.is_symlink() and not os.path.exists(entry)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    # The methods of an entry need no system call, but fail on a loop of links.
    return not _is_dead_link(entry) and entry.is_dir()


def files_near(folder: Path) -> list[str]:
    """Lists plain files in and a little below `folder`, nearest first, as relative paths.

    This is for hints, so unlike `walk` it passes over what it cannot read and stops early.
    """
    files = []
    waiting = [""]
    room = _MOST_NEARBY_ENTRIES
    for prefix in waiting:  # which grows, so that the search is breadth first
        try:
            with os.scandir(folder / prefix) as listing:
                names = sorted(entry.name for entry in islice(listing, room))
        except OSError:
            continue
        room -= len(names)
        for path in (prefix + name for name in names if not is_clutter(name)):
            if os.path.isfile(folder / path):
                files.append(path)
            elif path.count("/") < _NEARBY_DEPTH:
                waiting.append(f"{path}/")
    return files


def is_archive(name: str) -> bool:
    return re.search(_ARCHIVE, name) is not None


def is_input(path: str) -> bool:
    """Says whether a file's name is that of an input, even with no answer beside it."""
    file = classify(path)
    if not file or not file.is_input:
        return False
    name = path.rpartition("/")[2]
    if "." in name or re.fullmatch("(?i)(input|in)[0-9]*", name):
        return True
    return file.counts_alone


def is_test_file(path: str) -> bool:
    """Says whether a file's name is that of an input or an answer."""
    file = classify(path)
    if file is None:
        return False
    return not file.is_input or is_input(path)


def find_tests(folder: Path, need_answers: bool = True, skip: Collection[str] = ()) -> FoundTests:
    """Finds the tests, less the paths in `skip`. A lone input or answer is an error."""
    if not folder.is_dir():
        return FoundTests()
    paths = []
    links = []
    for path, entry in _entries_below(folder):
        if entry.is_symlink():
            links.append(Path(os.path.realpath(entry.path)))
        if _is_folder(entry):
            continue
        if (_is_dead_link(entry) or not entry.is_file()) and classify(entry.name):
            fix = "Put a plain file there, or mend the link."
            raise UsageError("is not a plain file", fix, folder / path)
        if path not in skip:
            paths.append(path)
    return pair_files(folder, sorted(paths), need_answers)._replace(links=tuple(links))


def pair_files(
    folder: Path, paths: list[str], need_answers: bool, is_loose: bool = False
) -> FoundTests:
    """Makes tests of these files. Raises UsageError for half a test, or two of one name.

    If they lie loose among other files, a lone `input.txt` is one, and a lone `res.out` is unused.
    """
    pairing = _Pairing(folder, paths, is_loose)
    pairing.pair_by_naming()
    pairing.pair_by_words()
    pairing.refuse_lone_answers()
    pairing.take_lone_inputs(need_answers)
    return pairing.result()


class _Pairing:
    """The tests that have been made of some files so far. The public methods are the rules."""

    def __init__(self, folder: Path, paths: list[str], is_loose: bool) -> None:
        self._folder = folder
        self._paths = paths
        self._is_loose = is_loose
        self._pairs: dict[str, tuple[str, str]] = {}
        """The paths of each test's input and answer. A missing answer is empty."""
        self._inputs: dict[str, ClassifiedFile] = {}
        self._answers: dict[str, ClassifiedFile] = {}
        classified = [file for file in map(classify, paths) if file]
        for file in sorted(classified, key=lambda file: file.rank):
            self._register(file)

    def _register(self, file: ClassifiedFile) -> None:
        """Takes a file for its test, unless one of a better rank has that role already."""
        by_test = self._inputs if file.is_input else self._answers
        first = by_test.setdefault(file.test, file)
        if first is file:
            return
        is_other_naming = not file.is_by_extension and file.counts_alone
        if first.rank == file.rank or is_other_naming:
            problem = f"is the same test as {first.path}"
            raise UsageError(problem, "Rename or remove one of them.", self._folder / file.path)

    def pair_by_naming(self) -> None:
        for name, file in self._inputs.items():
            if name in self._answers:
                self._add(name, file.path, self._answers[name].path)

    def pair_by_words(self) -> None:
        for pair in pair_by_words(self._unused_paths()):
            self._add(pair.name, pair.input, pair.answer)

    def refuse_lone_answers(self) -> None:
        unused = set(self._unused_paths())
        for name, file in self._answers.items():
            if file.path not in unused or name in self._inputs:
                continue
            may_be_output_of_a_run = self._is_loose and not re.search("[0-9]", file.path)
            if file.counts_alone and not may_be_output_of_a_run:
                fix = "Add its input, or remove this file."
                raise UsageError("is an answer with no input", fix, self._folder / file.path)

    def take_lone_inputs(self, need_answers: bool) -> None:
        unused = set(self._unused_paths())
        for name, file in self._inputs.items():
            if file.path not in unused:
                continue
            if file.counts_alone or (self._is_loose and is_input(file.path)):
                if need_answers:
                    example = f"{name.rpartition('/')[2]}.out"
                    fix = f"Add its answer, such as {example}; 'judge generate' can."
                    raise UsageError("is an input with no answer", fix, self._folder / file.path)
                self._add(name, file.path)

    def result(self) -> FoundTests:
        tests = []
        for name in sorted(self._pairs, key=order_of_test):
            input_path, answer_path = self._pairs[name]
            answer = self._folder / answer_path if answer_path else None
            tests.append(TestCase(name, self._folder / input_path, answer))
        unused = tuple(self._folder / path for path in self._unused_paths())
        return FoundTests(tuple(tests), unused=unused)

    def _add(self, name: str, input_path: str, answer_path: str = "") -> None:
        if name in self._pairs:
            name = input_path
        self._pairs[name] = (input_path, answer_path)

    def _unused_paths(self) -> list[str]:
        used = {path for pair in self._pairs.values() for path in pair}
        return [path for path in self._paths if path not in used]

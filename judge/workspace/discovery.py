"""Finds the tests in a folder, under any of the namings that contests use."""

import os
import re
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from judge.model.errors import UsageError
from judge.model.names import is_clutter, order_of_test
from judge.model.problem import TestCase
from judge.workspace.pairing import pair_by_words
from judge.workspace.text import unreadable

# Where a test has several, the earlier wins: beside `.ans` or `.ok`, `.out` is only an example.
_ANSWER_EXTENSIONS = ("ans", "ok", "out", "sol", "a")
_OTHER_NAMING = len(_ANSWER_EXTENSIONS)
_WORD = r"(?P<role>input|output|answer|in|out|ans)"
_NUMBERED_EXTENSION = r"(?P<before>.*[^0-9])\.(?P<role>in|out|ans)(?P<after>[0-9]+)"  # a.in1
_NAMINGS = [
    re.compile(pattern, re.IGNORECASE | re.DOTALL)
    for pattern in (
        rf"(?P<before>.+)\.{_WORD}(?:\.txt|(?P<after>\..+))",  # task.in.1a, 1.in.txt
        _NUMBERED_EXTENSION,
        r"(?P<role>[io])\.(?P<after>[0-9]+)",  # I.1
        rf"{_WORD}[._-]?(?P<after>[0-9].*?)?(?:\.txt)?",  # input1.txt
        rf"(?P<before>.+?)[._-]{_WORD}(?P<after>[._-]?[0-9]+)?\.txt",  # sample_input_1.txt
    )
]
_ARCHIVE = r"(?i)\.(zip|tar|tgz|tbz2?|txz|gz|bz2|xz|zst|7z|rar|kpp)$"
_NEARBY_DEPTH = 3
_MOST_NEARBY_ENTRIES = 5000
_ROLE_FOLDERS = {"in": True, "input": True, "inputs": True}
_ROLE_FOLDERS |= dict.fromkeys(("out", "output", "outputs", "ans", "answer", "answers"), False)


class _File(NamedTuple):
    path: str
    test: str
    is_input: bool
    rank: int
    certain: bool
    """Whether it can be nothing but a test file."""


class Found(NamedTuple):
    tests: tuple[TestCase, ...]
    links: tuple[Path, ...]
    """Where links among the files lead."""
    unused: tuple[Path, ...]
    """The files that are part of no test."""


def walk(folder: Path, links: list[Path] | None = None) -> Iterator[str]:
    """Yields the files below `folder`, less clutter, as relative paths."""
    waiting: list[tuple[str, tuple[str, ...]]] = [("", (os.path.realpath(folder),))]
    while waiting:
        prefix, ancestors = waiting.pop()
        try:
            entries = list(os.scandir(folder / prefix))
        except OSError as error:
            raise unreadable(folder / prefix, error) from None
        for entry in entries:
            if is_clutter(entry.name):
                continue
            if links is not None and entry.is_symlink():
                links.append(Path(os.path.realpath(entry.path)))
            # The methods of an entry need no system call, but fail on a loop of links.
            is_dead_link = entry.is_symlink() and not os.path.exists(entry)
            is_folder = not is_dead_link and entry.is_dir()
            is_special = is_dead_link or not (is_folder or entry.is_file())
            if links is not None and is_special and _classify(entry.name):
                fix = "Put a plain file there, or mend the link."
                raise UsageError("is not a plain file", fix, folder / prefix / entry.name)
            if not is_folder:
                yield prefix + entry.name
            elif (real := os.path.realpath(entry.path)) not in ancestors:
                waiting.append((f"{prefix}{entry.name}/", (*ancestors, real)))


def files_near(folder: Path) -> list[str]:
    """Lists plain files in and a little below `folder`, nearest first, as relative paths.

    This is for hints, so unlike `walk` it passes over what it cannot read and stops early.
    """
    found = []
    waiting = [""]
    room = _MOST_NEARBY_ENTRIES
    for prefix in waiting:
        try:
            with os.scandir(folder / prefix) as listing:
                names = sorted(entry.name for entry in islice(listing, room))
        except OSError:
            continue
        room -= len(names)
        for path in (prefix + name for name in names if not is_clutter(name)):
            if os.path.isfile(folder / path):
                found.append(path)
            elif path.count("/") < _NEARBY_DEPTH:
                waiting.append(f"{path}/")
    return found


def is_archive(name: str) -> bool:
    return re.search(_ARCHIVE, name) is not None


def _classify(path: str) -> _File | None:
    *folders, name = path.split("/")
    by_folder = _ROLE_FOLDERS.get(folders[-1].lower()) if folders else None
    prefix = "".join(f"{each}/" for each in (folders if by_folder is None else folders[:-1]))
    stem, _, extension = name.rpartition(".")
    extension = extension.lower()
    if stem and extension == "in":
        return _File(path, prefix + stem, True, 0, certain=True)
    if stem and extension == "inp":
        return _File(path, prefix + stem, True, 1, certain=False)
    if stem and extension in _ANSWER_EXTENSIONS:
        rank = _ANSWER_EXTENSIONS.index(extension)
        return _File(
            path,
            prefix + stem,
            False,
            rank,
            certain=extension in ("ans", "out") and name != "a.out",
        )
    for naming in _NAMINGS:
        if match := naming.fullmatch(name):
            parts = match.groupdict()
            test = (parts.get("before") or "") + (parts["after"] or "") or "test"
            return _File(
                path, prefix + test, match["role"][0] in "iI", _OTHER_NAMING, certain=False
            )
    if by_folder is not None:
        return _File(path, prefix + (stem or name), by_folder, _OTHER_NAMING, certain=False)
    bare = _File(path, prefix + name, True, _OTHER_NAMING, certain=False)  # 01, with 01.a
    return None if stem else bare


def _counts(file: _File) -> bool:
    # A lone `input.txt` or `Makefile` is no test; a lone `input3.txt` is half of one.
    folder, _, name = file.path.rpartition("/")
    if file.certain or name.isdigit():
        return True
    if file.rank < _OTHER_NAMING:
        return name[0].isdigit()
    if re.fullmatch(_NUMBERED_EXTENSION, name, re.IGNORECASE):
        return False
    if "." not in name and file.test.endswith(name):
        return False
    numbered = any(map(str.isdigit, folder.rpartition("/")[2] + name))
    return numbered or name.count(".") > 1 or file.path.count("/") > file.test.count("/")


def find_tests(folder: Path, need_answers: bool = True, skip: Collection[str] = ()) -> Found:
    """Finds the tests, less the paths in `skip`. A lone input or answer is an error."""
    links: list[Path] = []
    paths = sorted(walk(folder, links)) if folder.is_dir() else []
    found = pair_files(folder, [path for path in paths if path not in skip], need_answers)
    return found._replace(links=tuple(links))


def is_input(path: str) -> bool:
    """Says whether a file's name is that of an input, even with no answer beside it."""
    file = _classify(path)
    plain = "." not in path.rpartition("/")[2] and not re.fullmatch(
        "(?i)(.*/)?(input|in)[0-9]*", path
    )
    return bool(file and file.is_input and (_counts(file) or not plain))


def is_test_file(path: str) -> bool:
    file = _classify(path)
    return bool(file and (not file.is_input or is_input(path)))


def pair_files(folder: Path, paths: list[str], need_answers: bool, is_loose: bool = False) -> Found:
    """Makes tests of these files.

    If they lie loose among other files, a lone `input.txt` is one, and a lone `res.out` is unused.
    """
    inputs: dict[str, _File] = {}
    answers: dict[str, _File] = {}
    for file in sorted(filter(None, map(_classify, paths)), key=lambda each: each.rank):
        first = (inputs if file.is_input else answers).setdefault(file.test, file)
        rivals = first.rank == file.rank or (file.rank == _OTHER_NAMING and _counts(file))
        if first is not file and rivals:
            problem = f"is the same test as {first.path}"
            raise UsageError(problem, "Rename or remove one of them.", folder / file.path)

    pairs: dict[str, tuple[str, str | None]] = {
        name: (file.path, answers[name].path) for name, file in inputs.items() if name in answers
    }

    def left_over() -> list[str]:
        used = {path for pair in pairs.values() for path in pair}
        return [path for path in paths if path not in used]

    for name, data, answer in pair_by_words(left_over()):
        pairs[data if name in pairs else name] = data, answer
    lone = set(left_over())
    for file in answers.values():
        is_stray = is_loose and not re.search("[0-9]", file.path)
        if file.path in lone and file.test not in inputs and _counts(file) and not is_stray:
            fix = "Add its input, or remove this file."
            raise UsageError("is an answer with no input", fix, folder / file.path)
    for name, file in inputs.items():
        if file.path in lone and (_counts(file) or (is_loose and is_input(file.path))):
            if need_answers:
                fix = (
                    f"Add its answer, such as {name.rpartition('/')[2]}.out; 'judge generate' can."
                )
                raise UsageError("is an input with no answer", fix, folder / file.path)
            pairs[file.path if name in pairs else name] = file.path, None
    tests = []
    for name in sorted(pairs, key=order_of_test):
        given, wanted = pairs[name]
        tests.append(TestCase(name, folder / given, folder / wanted if wanted else None))
    return Found(tuple(tests), (), tuple(folder / path for path in left_over()))

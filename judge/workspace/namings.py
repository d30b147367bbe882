"""Tells from a file's path whether it is an input or an answer, and of which test.

`classify` tries the rules in `_RULES` in order. `task.in.1a` is the input of the test `task.1a`.
docs/spec.md lists the namings under "Test files".
"""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from judge.model.names import is_clutter

_INPUT_EXTENSIONS = ("in", "inp")
# Where a test has several, the earlier wins: beside `.ans` or `.ok`, `.out` is only an example.
_ANSWER_EXTENSIONS = ("ans", "ok", "out", "sol", "a")
_RANK_WITHOUT_EXTENSION = len(_ANSWER_EXTENSIONS)
_LONGEST_PART_BYTES = 199
_INPUT_FOLDERS = ("in", "input", "inputs")
_ANSWER_FOLDERS = ("out", "output", "outputs", "ans", "answer", "answers")

_ROLE = r"(?P<role>input|output|answer|in|out|ans)"
_NUMBERED_EXTENSION = r"(?P<before>.*[^0-9])\.(?P<role>in|out|ans)(?P<after>[0-9]+)"  # a.in1
_PATTERNS = (
    rf"(?P<before>.+)\.{_ROLE}(?:\.txt|(?P<after>\..+))",  # task.in.1a, 1.in.txt
    _NUMBERED_EXTENSION,
    r"(?P<role>[io])\.(?P<after>[0-9]+)",  # I.1
    rf"{_ROLE}[._-]?(?P<after>[0-9].*?)?(?:\.txt)?",  # input1.txt
    rf"(?P<before>.+?)[._-]{_ROLE}(?P<after>[._-]?[0-9]+)?\.txt",  # sample_input_1.txt
)
"""The test's name is what stands before and after the role."""


class ClassifiedFile(NamedTuple):
    """A file that is named like a part of a test."""

    path: str
    test: str
    is_input: bool
    rank: int = _RANK_WITHOUT_EXTENSION
    """Of several files with the same role in one test, that of the lowest rank is used."""
    is_certain: bool = False
    """Whether its extension is used for nothing but tests."""

    @property
    def is_by_extension(self) -> bool:
        return self.rank < _RANK_WITHOUT_EXTENSION

    @property
    def counts_alone(self) -> bool:
        """Says whether it is meant as half of a test, even if the other half is missing.

        That is so for `input3.txt`, but not for `input.txt` or `Makefile`.
        """
        folder, _, name = self.path.rpartition("/")
        if self.is_certain or name.isdigit():
            return True
        if self.is_by_extension:
            return name[0].isdigit()
        is_bare_word = "." not in name and self.test.endswith(name)
        if is_bare_word or re.fullmatch(_NUMBERED_EXTENSION, name, re.IGNORECASE):
            return False
        is_numbered = any(map(str.isdigit, folder.rpartition("/")[2] + name))
        is_in_role_folder = self.path.count("/") > self.test.count("/")
        return is_numbered or name.count(".") > 1 or is_in_role_folder


class _SplitPath(NamedTuple):
    """The parts of a path such as `big/in/7.txt`."""

    path: str
    prefix: str
    """Its folders, less a last one that names a role: `big/`."""
    role_folder: str
    """That last folder, if there is one: `in`."""
    name: str
    stem: str
    """The name less its extension, or "" if it has none."""
    extension: str


def _split(path: str) -> _SplitPath:
    *folders, name = path.split("/")
    role_folder = ""
    if folders and folders[-1].lower() in _INPUT_FOLDERS + _ANSWER_FOLDERS:
        role_folder = folders.pop().lower()
    prefix = "".join(f"{folder}/" for folder in folders)
    stem, _, extension = name.rpartition(".")
    return _SplitPath(path, prefix, role_folder, name, stem, extension.lower())


def _by_extension(file: _SplitPath) -> ClassifiedFile | None:
    """The rule for `1.in` and `1.ans`."""
    is_input = file.extension in _INPUT_EXTENSIONS
    extensions = _INPUT_EXTENSIONS if is_input else _ANSWER_EXTENSIONS
    if not file.stem or file.extension not in extensions:
        return None
    rank = extensions.index(file.extension)
    is_certain = file.extension in ("in", "ans", "out") and file.name != "a.out"
    return ClassifiedFile(file.path, file.prefix + file.stem, is_input, rank, is_certain)


def _by_pattern(file: _SplitPath) -> ClassifiedFile | None:
    """The rule for `input1.txt` and the other `_PATTERNS`."""
    for pattern in _PATTERNS:
        match = re.fullmatch(pattern, file.name, re.IGNORECASE | re.DOTALL)
        if match:
            parts = match.groupdict(default="")
            test = parts.get("before", "") + parts["after"]
            is_input = parts["role"].lower().startswith("i")
            return ClassifiedFile(file.path, file.prefix + (test or "test"), is_input)
    return None


def _by_folder(file: _SplitPath) -> ClassifiedFile | None:
    """The rule for `in/1.txt` and `out/1.txt`."""
    if not file.role_folder:
        return None
    test = file.prefix + (file.stem or file.name)
    return ClassifiedFile(file.path, test, is_input=file.role_folder in _INPUT_FOLDERS)


def _without_extension(file: _SplitPath) -> ClassifiedFile | None:
    """The rule for `01`, whose answer is `01.a`."""
    if file.stem:
        return None
    return ClassifiedFile(file.path, file.prefix + file.name, is_input=True)


_RULES = (_by_extension, _by_pattern, _by_folder, _without_extension)


def classify(path: str) -> ClassifiedFile | None:
    """Returns what the first rule that fits makes of a relative path, or None if none fits."""
    parts = _split(path)
    for rule in _RULES:
        file = rule(parts)
        if file:
            return file
    return None


def is_test_name(name: str) -> bool:
    """Says whether a test stored under this name lies in its folder and is found there again."""
    parts = name.split("/")
    return (
        name.isprintable()
        and str(PurePosixPath(name)) == name
        and parts[0] != "generated"
        and all(
            part and len(part.encode()) <= _LONGEST_PART_BYTES and not is_clutter(part)
            for part in parts
        )
    )

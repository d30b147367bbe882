"""Pairs test files whose names follow no fixed pattern, by the words in them.

The words that name a role are taken out of each path, and files whose paths are then the same are
a group. `input_large.txt` and `expected-large.txt` are both `large`. A group of exactly one input
and one answer is a test.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

_INPUT = "inputs|input|stdin|inp|in"
_ANSWER = (
    "outputs|output|stdout|out|answers|answer|ans|expected|expect|exp|correct|result|res|sol|ok"
)
# The only groups are around the words that mean an input.
_ROLE_WORD = (
    rf"(?i:(?<![a-z])(?:({_INPUT})|{_ANSWER}))(?![a-z])"  # case-in-a, inputA
    r"|(?<=[a-z])(?:(Input|In)|Output|Out|Answer|Ans)(?![a-z])"  # bigInput
    r"|(?i:(?<![^/])(?:(input)|output))"  # inputbig
)
# A name with no extension, or with one that data files have.
_DATA_FILE = rf"(?i)(?:^|/)[^./]*$|\.(?:txt|dat|data|[0-9]+|{_INPUT}|{_ANSWER})$"
_TEXT_EXTENSION = r"(?i)\.(txt|dat|data)$"
_NUMBERED_TEST = "(test|case|sample|example|data|t)?[0-9]"


class WordPair(NamedTuple):
    """A test's name, and the paths of its two files."""

    name: str
    input: str
    answer: str


class _Role(Enum):
    INPUT = auto()
    ANSWER = auto()
    UNSTATED = auto()


class _DataFile(NamedTuple):
    path: str
    test: str
    role: _Role


def pair_by_words(paths: Iterable[str]) -> Iterator[WordPair]:
    """Yields a test wherever two paths differ only in their role."""
    groups = defaultdict(list)
    for path in paths:
        if re.search(_DATA_FILE, path):
            stem = re.sub(_TEXT_EXTENSION, "", path)
            file = _DataFile(path, _test_name(stem), _role_of(stem))
            groups[re.sub(r"[ ._-]", "", file.test.casefold())].append(file)
    for key, files in groups.items():
        inputs = _with_role(files, _Role.INPUT)
        answers = _with_role(files, _Role.ANSWER)
        if len(answers) != 1:
            continue
        if not inputs and _input_needs_no_word(key, answers[0]):
            inputs = _with_role(files, _Role.UNSTATED)
        if len(inputs) == 1:
            yield WordPair(inputs[0].test, inputs[0].path, answers[0].path)


def _with_role(files: list[_DataFile], role: _Role) -> list[_DataFile]:
    return [file for file in files if file.role is role]


def _role_of(stem: str) -> _Role:
    """Returns the role that the last such word in a path names."""
    words = list(re.finditer(_ROLE_WORD, stem))
    if not words:
        return _Role.UNSTATED
    return _Role.INPUT if any(words[-1].groups()) else _Role.ANSWER


def _test_name(stem: str) -> str:
    """Returns a path less the words for roles, and less the separators that they leave behind."""
    parts = [part.strip(" ._-") for part in re.sub(_ROLE_WORD, "", stem).split("/")]
    name = "/".join(part for part in parts if part)
    return re.sub(r"([ ._-])[ ._-]+", r"\1", name) or "test"


def _input_needs_no_word(key: str, answer: _DataFile) -> bool:
    """`3.txt` beside `3.ans` is an input, but `a.txt` or `notes2.txt` may be anything."""
    name = key.rpartition("/")[2]
    if re.match(_NUMBERED_TEST, name):
        return True
    is_numbered = re.search("[0-9]", name) is not None
    return is_numbered and not answer.path.lower().endswith(".txt")

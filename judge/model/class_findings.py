"""What is found by looking at a whole class: common mistakes, and programs that are alike."""

from typing import NamedTuple


class MarkedFile(NamedTuple):
    """A source, with the numbers of the lines to highlight."""

    name: str
    text: str
    marked: frozenset[int] = frozenset()


class SimilarPair(NamedTuple):
    """Two students' programs for one problem, and how alike they are from 0 to 1."""

    a: str
    b: str
    problem: str
    score: float
    sides: tuple[tuple[MarkedFile, ...], ...] = ()
    """The files of each of the two, if the pair is one of those that are shown."""


class MistakeGroup(NamedTuple):
    """The students whose programs fail exactly the same tests of one problem."""

    id: str
    """What adjust.csv calls it. It stays the same as long as the tests' names do."""
    problem: str
    students: tuple[str, ...]
    failed_tests: tuple[str, ...]
    test: str
    """The failed test with the smallest input."""
    input: str
    """The start of that input."""
    message: str
    """How the first student's program, which is the group's example, fails on it."""

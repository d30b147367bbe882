"""The programs that the judge runs: solutions, and the helpers that come with a problem."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

Protocol = Literal["testlib", "kattis", "cms"]
"""The conventions by which a helper is called and gives its verdict."""

NOWHERE = Path(os.devnull)
"""The folder of a program or a problem that exists only in memory. No file can lie in it."""


class Source(NamedTuple):
    """A program given as text, with the id or the name of its language."""

    code: str
    language: str


class Solution(NamedTuple):
    """A program that is to be judged: a source file, a folder of them, or a `Source`."""

    name: str
    path: Path
    language: str | None = None
    """The language that the user stated. If None, the extension decides."""
    source: Source | None = None
    """The program's text, if it is in no file. `path` then only names it in messages."""

    @classmethod
    def of(
        cls, program: Source | str | os.PathLike[str], language: str | None = None
    ) -> "Solution":
        """Returns the solution in this text, file or folder."""
        if isinstance(program, Source):
            return cls("solution", NOWHERE / "solution", language, program)
        return cls(os.path.basename(os.path.abspath(program)), Path(program), language)


class Helper(NamedTuple):
    """A program that comes with a problem: a checker, interactor, validator or generator."""

    path: Path
    protocol: Protocol = "testlib"
    args: tuple[str, ...] = ()
    """Arguments that follow those of the protocol."""
    full_points: float = 1.0
    """The points that a checker gives for a perfect output. If 0, any points are full marks."""
    time_s: float = 10.0
    """The helper's own limit of CPU time."""
    tests: tuple[str, ...] = ("*",)
    """Globs for the tests that a validator applies to."""
    source: Source | None = None
    """The program's text, if it is in no file. `path` then only names it in messages."""
    feedback: Mapping[str, bytes] | None = None
    """In a multi-pass problem, the files that the helper kept from the previous pass."""
    is_protocol_stated: bool = False
    """Whether the user named the protocol, as opposed to it being the default."""

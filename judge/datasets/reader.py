"""What the readers of all the data sets share.

A reader makes a `RowProblem` of one row. It may raise any exception for a row that is malformed;
its caller reports the row and goes on.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from judge.model.problem import RequiredFunction, Wrapping

RowFields = Mapping[str, Any]
TestTexts = list[tuple[str, str | None]]
"""The input and the answer of each test."""

MEMORY_LIMIT = "2GiB"
ASSERTIONS_HOLD = "True"
"""The answer to a test that is made of assertions."""


class RowProblem(NamedTuple):
    """What a reader finds in one row."""

    tests: TestTexts | Mapping[str, tuple[str, str]]
    spec: dict[str, object]
    """Keys and values as in a problem.yaml."""
    wrapping: Wrapping | None = None
    function: RequiredFunction | None = None
    """The function that samples define, with the settings that a spec cannot state."""
    reference: str = ""
    """The Python code that gives the tests' answers, if the row does not hold them."""
    warning: str = ""


def require_texts(row: RowFields, *fields: str) -> None:
    for field in fields:
        if not isinstance(row[field], str):
            raise ValueError(f"its {field} is no text")


@cache
def program_text(name: str) -> str:
    """Returns the code of a file in `programs/`."""
    return (Path(__file__).parent / "programs" / name).read_text(encoding="utf-8")

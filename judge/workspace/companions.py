"""Finds the programs that a contestant keeps beside a solution, as `a_brute.py` beside `a.cpp`."""

from collections.abc import Callable
from enum import Enum
from pathlib import Path


class Role(Enum):
    """What a companion is for. The value is what its name adds to that of the solution."""

    REFERENCE = "_brute"
    GENERATOR = "_gen"
    CHECKER = "_check"


def companions_of(source: Path, role: Role, is_source: Callable[[str], object]) -> list[Path]:
    """Returns the source files beside `source` that are named for this role.

    `is_source` tells a source by its name, so that `a_gen.o` and `a_gen.txt` do not count.
    """
    if not source.is_file():
        return []
    stem = source.stem + role.value
    return sorted(
        path
        for path in source.parent.iterdir()
        if path.stem == stem and is_source(path.name) and path.is_file()
    )

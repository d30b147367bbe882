"""How names of tests and solutions are ordered and matched."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")

_DIGITS = re.compile(r"([0-9]{1,200})")


def natural_key(name: str) -> tuple[list[str | int], str]:
    """Returns a sort key under which numbers go by their value, so that 2 comes before 10."""
    parts = _DIGITS.split(name.casefold())
    # `split` puts the captured numbers at the odd indexes.
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def is_sample(name: str) -> bool:
    return name.casefold().startswith("sample")


def order_of_test(name: str) -> tuple[bool, list[str | int], str]:
    """Returns the sort key of a test: samples come first, and the rest in natural order."""
    return not is_sample(name), *natural_key(name)


def matches(name: str, globs: Iterable[str]) -> bool:
    """Says whether any glob fits.

    `*` crosses `/`, and a name always fits itself, brackets and all.
    """
    return any(name == glob or _compiled(glob).match(name) for glob in globs)


def best_match(name: str, by_glob: Mapping[str, T]) -> T | None:
    """Returns the value under this very name or, failing that, under the first glob that fits."""
    if name in by_glob:
        return by_glob[name]
    for glob, value in by_glob.items():
        if matches(name, [glob]):
            return value
    return None


@lru_cache(maxsize=4096)
def _compiled(glob: str) -> re.Pattern[str]:
    import fnmatch

    return re.compile(fnmatch.translate(glob))


def is_clutter(name: str) -> bool:
    """Says whether a file or folder is one that editors, systems and archivers leave behind."""
    return (
        name.startswith((".", "~$"))
        or name.endswith(("~", ".swp", ".bak", ".orig", ".pyc"))
        # WSL shows the colon of Windows' download marks as a character for private use.
        or ":Zone.Identifier" in name.replace("\uf03a", ":")
        or (name.startswith("#") and name.endswith("#"))
        or name.lower() in ("__macosx", "__pycache__", "thumbs.db", "desktop.ini")
    )


def folded(name: str) -> str:
    """Returns a name in a form for comparing: normalised, trimmed and without letter case."""
    import unicodedata

    return unicodedata.normalize("NFKC", name).casefold().strip()


def letter_at(position: int) -> str:
    """Returns a problem's label: A for 0 and Z for 25, and then AA, AB and so on."""
    rounds, index = divmod(position, 26)
    prefix = letter_at(rounds - 1) if rounds else ""
    return prefix + chr(ord("A") + index)

"""The variants of the Kattis format that can be written."""

from enum import Enum, auto


class Dialect(Enum):
    """A version of the format, or one judge's reading of it."""

    LEGACY = auto()
    MODERN = auto()
    """Version 2025-09."""
    DOMJUDGE = auto()
    """Legacy with DOMjudge's additions, and without scores or arguments for single tests."""

    @property
    def has_legacy_layout(self) -> bool:
        return self is not Dialect.MODERN

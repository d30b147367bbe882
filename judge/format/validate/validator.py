"""Checks an input against a format, and reads its values.

These functions match regular expressions with a timeout, so they may raise SlowPatternError.
"""

from judge.format.syntax.matching import fits_pattern
from judge.format.syntax.tree import Format, Frame
from judge.format.validate.errors import InvalidInputError
from judge.format.validate.input_reader import InputReader
from judge.format.validate.marks import Reached

__all__ = ["InvalidInputError", "Reached", "read_values", "validate"]


def validate(format: Format, data: bytes, reached: Reached | None = None) -> None:
    """Raises InvalidInputError for an invalid input. Adds the marks it reaches to `reached`."""
    InputReader(format, data, fits_pattern, reached=reached).read()


def read_values(format: Format, data: bytes) -> Frame:
    """Returns all the values of an input. Raises InvalidInputError."""
    return InputReader(format, data, fits_pattern, keeps_frames=True).read()

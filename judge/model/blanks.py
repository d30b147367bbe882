"""Why the judge gave no mark, or did not write one into the platform's file."""

from enum import Enum
from typing import NamedTuple


class Reason(Enum):
    """The kinds of blank. The values appear in JSON, and `report.grades` has their sentences."""

    # Whose work it is.
    NOT_ON_ROSTER = "not-on-roster"
    SEVERAL_HAND_INS = "several-hand-ins"
    UNMATCHED_HAND_IN = "unmatched-hand-in"
    UNKNOWN_TEAM = "unknown-team"
    NOT_IN_DOWNLOAD = "not-in-download"
    # What it has earned.
    NOT_GRADED = "not-graded"
    SEVERAL_PROGRAMS = "several-programs"
    UNKNOWN_TIME = "unknown-time"
    UNKNOWN_DEADLINE = "unknown-deadline"
    # How to write that down.
    NAMED_SCALE = "named-scale"
    UNKNOWN_MAXIMUM = "unknown-maximum"
    LOCKED = "locked"
    HAS_MARK = "has-mark"
    HAS_TEXT = "has-text"


class Blank(NamedTuple):
    """Why one student's mark is missing from the marks, or from upload.csv."""

    reason: Reason
    detail: str = ""
    """The file name or the cell that shows it."""

"""The reasons for which the judge may be unable to tell whether a solution is right."""

from enum import Enum


class Unknown(str, Enum):
    """Why a test or a solution has the verdict JE or SKIP, and so neither passed nor failed.

    Each member equals its name in the JSON output. A result that has one must never be counted
    as accepted, given a mark, or stored as final.
    """

    NO_ANSWER = "no-answer"
    """The solution ran, but there is no expected output to compare its output with."""
    NO_TOOLCHAIN = "no-toolchain"
    """A compiler or interpreter that is needed is not installed."""
    UNKNOWN_LANGUAGE = "unknown-language"
    """The language of the solution cannot be told from its name."""
    UNCLEAR_CHECKER = "unclear-checker"
    """The checker's reply means one thing in one protocol and the opposite in another."""
    TEST_CHANGED = "test-changed"
    """A test file was edited while the solution was being judged."""
    MACHINE = "machine"
    """The machine failed, for example because its disk was full."""
    JUDGE_ERROR = "judge-error"
    """The judge, or a program that comes with the problem, failed."""

    def __str__(self) -> str:
        return self.value

"""The failures that a user can meet, each with its own exit code."""

from collections.abc import Iterable
from pathlib import PurePath

from judge.model.unknown import Unknown


class JudgeError(Exception):
    """The judge, or a program that comes with a problem, failed. Never a solution's fault."""

    cause = Unknown.JUDGE_ERROR


class MachineError(JudgeError):
    """A run or a build may have failed only because of the machine."""

    cause = Unknown.MACHINE


class UnclearCheckerError(JudgeError):
    """A checker's reply could mean either AC or WA, depending on its protocol."""

    cause = Unknown.UNCLEAR_CHECKER


class UsageError(Exception):
    """Bad usage, spec or test data: where it is, what is wrong and how to put it right."""

    def __init__(
        self,
        problem: str,
        fix: str = "",
        path: PurePath | str | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(problem, fix, path, line)
        self.problem = problem
        self.fix = fix
        self.path = path
        self.line = line

    def __str__(self) -> str:
        place = "".join(f"{part}:" for part in (self.path, self.line) if part)
        text = f"{place} {self.problem}".lstrip()
        return f"{text}\n  {self.fix}" if self.fix else text


class ToolchainMissingError(UsageError):
    """The compiler or interpreter of a language is not installed."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """Returns the fix for a name that is not among `choices`."""
    import difflib

    known = list(choices)
    if close := difflib.get_close_matches(word.lower(), known, n=1):
        return f"Did you mean '{close[0]}'?"
    more = ", ..." if len(known) > 24 else ""
    return f"Choose from: {', '.join(known[:24])}{more}." if known else ""

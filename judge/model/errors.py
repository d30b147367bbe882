"""The failures that a user can meet, each with its own exit code."""

from collections.abc import Iterable
from pathlib import PurePath

from judge.model.unknown import Unknown

_MOST_CHOICES = 24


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
        """Returns `path:line: problem`, with the fix on a second line."""
        place = ""
        if self.path:
            place += f"{self.path}:"
        if self.line:
            place += f"{self.line}:"
        text = f"{place} {self.problem}".lstrip()
        if self.fix:
            text += f"\n  {self.fix}"
        return text


class ToolchainMissingError(UsageError):
    """The compiler or interpreter of a language is not installed."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """Returns advice for a word that is not among `choices`: the nearest one, or a list."""
    import difflib

    known = list(choices)
    if not known:
        return ""
    nearest = difflib.get_close_matches(word.lower(), known, n=1)
    if nearest:
        return f"Did you mean '{nearest[0]}'?"
    shown = known[:_MOST_CHOICES]
    if len(known) > _MOST_CHOICES:
        shown.append("...")
    separator = "; " if any(", " in choice for choice in shown) else ", "
    return f"Choose from: {separator.join(shown)}."

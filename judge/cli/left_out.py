"""Lets a command that takes several files or problems go on after a bad one.

A command passes each step of its work through `LeftOut.each`. An item whose step fails is
reported on stderr and dropped, and later decides the exit code and a part of the JSON.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from judge.app.problems import chosen_problems, reason_of
from judge.cli import exits
from judge.cli.context import Context
from judge.cli.error_messages import as_usage_error, judge_error_message
from judge.model.errors import JudgeError, UsageError
from judge.model.problem import Problem
from judge.model.unknown import Unknown
from judge.report.style import harmless_lines

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

ITEM_ERRORS = (UsageError, JudgeError, OSError)
"""The errors that may concern only one item."""


class LeftOutItem(NamedTuple):
    """A file or problem that was left out."""

    name: str
    message: str
    is_judge_error: bool
    reason: Unknown | None = None
    """The cause, if it is one of those that a result can name."""


class LeftOut:
    """The items that one run of a command could not handle."""

    def __init__(self, context: Context) -> None:
        self.failures: list[LeftOutItem] = []
        self._context = context

    def each(
        self,
        items: Sequence[_Item],
        step: Callable[[_Item], _Result],
        name_of: Callable[[_Item], str] = str,
    ) -> Iterator[tuple[_Item, _Result]]:
        """Yields each item for which `step` succeeds, with its result."""
        for item in items:
            try:
                result = step(item)
            except ITEM_ERRORS as error:
                self.add(name_of(item), error, among=len(items))
            else:
                yield item, result

    def load_problems(self, names: Sequence[str], **needs: Any) -> list[Problem]:
        """Loads these problems, or all of the workspace's. `needs` are fields of `Wanted`."""
        chosen = chosen_problems(self._context.session, names)
        loaded = self.each(chosen, lambda name: self._context.load(name, **needs))
        return [problem for _, problem in loaded]

    def add(self, name: str, error: Exception, among: int) -> None:
        """Reports the error of one item, which is `among` this many.

        The error is raised instead if there is no other item to go on with, or nobody to read on.
        """
        is_only_item = among == 1 and not self.failures
        if is_only_item or isinstance(error, BrokenPipeError):
            raise error
        failure = LeftOutItem(
            name=name,
            message=self._describe(error),
            is_judge_error=isinstance(error, JudgeError),
            reason=reason_of(error),
        )
        self.failures.append(failure)
        without_name = failure.message.removeprefix(f"{name}: ")
        line = f"judge: {name} is left out: {without_name}"
        self._context.progress.write(harmless_lines(line), sys.stderr)

    def json_fields(self) -> dict[str, object]:
        """Returns the field `errors`, or no field if nothing was left out."""
        errors = [{"name": failure.name, "message": failure.message} for failure in self.failures]
        return {"errors": errors} if errors else {}

    def exit_code(self, code_of_the_rest: int) -> int:
        """Returns the gravest of the exit codes that the items would have had alone."""
        codes = [
            exits.JUDGE_ERROR if failure.is_judge_error else exits.BAD_USAGE
            for failure in self.failures
        ]
        return max([code_of_the_rest, *codes])

    def _describe(self, error: Exception) -> str:
        if isinstance(error, JudgeError):
            return judge_error_message(error)
        if isinstance(error, OSError):
            error = as_usage_error(error)
        return str(error).removeprefix(f"{self._context.session.folder}/")


def problem_id(problem: Problem) -> str:
    """Names a problem, for `LeftOut.each`."""
    return problem.id

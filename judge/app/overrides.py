"""Applies the caller's own limits and comparison to a problem, in place of the spec's."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from judge.model.checking import Comparison, Mode, Tolerance
from judge.model.errors import UsageError
from judge.model.limits import Limits
from judge.model.problem import Problem
from judge.workspace.doubtful_settings import (
    implausible_limits,
    implausible_tolerance,
    judging_program_in_words,
)


class Overrides(NamedTuple):
    """Limits and a comparison that replace the spec's. None leaves a setting as it is."""

    time_s: float | None = None
    memory_bytes: int | None = None
    mode: Mode | None = None
    ignore_case: bool = False
    tolerance: float | None = None

    def applied_to(self, problem: Problem) -> Problem:
        """Returns the problem with these settings, also in its per-test overrides."""
        per_test = tuple(
            each._replace(comparison=each.comparison and self._comparison(each.comparison))
            for each in problem.checking.overrides
        )
        return replace(
            problem,
            limits=self._limits(problem.limits),
            checking=problem.checking._replace(
                comparison=self._comparison(problem.checking.comparison), overrides=per_test
            ),
        )

    def warnings_for(self, problem: Problem) -> Iterator[str]:
        """Yields a warning for each setting that this problem ignores, or that looks mistyped."""
        program = judging_program_in_words(problem)
        if program:
            for option in self.comparison_options():
                yield f"{problem.id}: {option} does nothing beside {program}"
        elif problem.task.function and self.mode:
            yield f"{problem.id}: --compare does nothing for a function, whose values are compared"
        for language, change in problem.language_limits.items():
            reason = f"does nothing for {language}, which has its own under language_limits"
            if self.time_s and change.time.factor == 0:
                yield f"{problem.id}: --time-limit {reason}"
            if self.memory_bytes and change.memory.factor == 0:
                yield f"{problem.id}: --memory-limit {reason}"
        if self.tolerance is not None:
            yield from implausible_tolerance(Tolerance(self.tolerance, self.tolerance))
        yield from implausible_limits(self._limits(Limits()))

    def comparison_options(self) -> list[str]:
        """Returns the options that change how outputs are compared, for use in warnings."""
        is_given = {
            "--compare": self.mode is not None,
            "--ignore-case": self.ignore_case,
            "--tolerance": self.tolerance is not None,
        }
        return [option for option, given in is_given.items() if given]

    def _limits(self, limits: Limits) -> Limits:
        return limits._replace(
            time_s=self.time_s or limits.time_s,
            memory_bytes=self.memory_bytes or limits.memory_bytes,
        )

    def _comparison(self, stated: Comparison) -> Comparison:
        mode = self.mode or stated.mode
        tolerance = stated.tolerance
        if self.tolerance is not None:
            exact_integers = tolerance is not None and tolerance.exact_integers
            tolerance = Tolerance(self.tolerance, self.tolerance, exact_integers)
        if tolerance and mode == "unordered-lines":
            raise UsageError("unordered lines cannot have a tolerance", "Leave one of them out.")
        return Comparison(mode, self.ignore_case or stated.ignore_case, tolerance, stated.extract)

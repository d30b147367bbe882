"""Finds settings that have no effect, or whose value is probably a slip.

Neither stops a problem from being judged, but each can make a verdict mean less than its user
thinks, so each gets a warning.
"""

from collections.abc import Iterator

from judge.model.checking import Comparison, Tolerance
from judge.model.limits import Limits
from judge.model.names import matches
from judge.model.problem import Problem
from judge.model.units import MIB, format_bytes, format_seconds

# No contest allows this much. Such a value was probably meant in another unit, or lacks a minus.
_IMPLAUSIBLE_RELATIVE_ERROR = 0.5
_IMPLAUSIBLE_ABSOLUTE_ERROR = 10
_IMPLAUSIBLE_TIME_S = 250
_IMPLAUSIBLE_MEMORY_BYTES = 64_000 * MIB


def doubtful_settings(problem: Problem) -> Iterator[str]:
    """Yields a warning for each doubtful key of a problem's spec."""
    yield from _idle_comparison(problem)
    yield from _idle_overrides(problem)
    if problem.task.streams_too and not problem.task.uses_named_files:
        yield "streams_too does nothing, because io names no files"
    for tolerance in dict.fromkeys(comparison.tolerance for comparison in _comparisons(problem)):
        if tolerance:
            yield from implausible_tolerance(tolerance)
    yield from implausible_limits(problem.limits)
    supplied = problem.task.supplied
    if supplied and not supplied.is_dir():
        yield (
            f"supplied does nothing, because {supplied.name} is a file; "
            "name a folder that has a subfolder for each language"
        )


def implausible_tolerance(tolerance: Tolerance) -> Iterator[str]:
    """Yields a warning if the tolerance is so wide that it accepts plainly wrong numbers."""
    if (
        tolerance.relative >= _IMPLAUSIBLE_RELATIVE_ERROR
        or tolerance.absolute >= _IMPLAUSIBLE_ABSOLUTE_ERROR
    ):
        widest = max(tolerance.relative, tolerance.absolute)
        yield (
            f"the tolerance {widest:g} accepts numbers that are far from the answer; "
            "it is the error allowed, so six decimals are 1e-6"
        )


def implausible_limits(limits: Limits) -> Iterator[str]:
    """Yields a warning for each limit that looks as if it was meant in a smaller unit."""
    if limits.time_s >= _IMPLAUSIBLE_TIME_S:
        yield (
            f"the time limit is {format_seconds(limits.time_s)}; "
            f"for milliseconds, write {limits.time_s:g}ms"
        )
    if limits.memory_bytes >= _IMPLAUSIBLE_MEMORY_BYTES:
        yield (
            f"the memory limit is {format_bytes(limits.memory_bytes)}; "
            f"for kibibytes, write {limits.memory_bytes // MIB}KiB"
        )


def judging_program_in_words(problem: Problem) -> str:
    """Returns what judges the outputs in place of the built-in comparison, if anything does."""
    if problem.checking.checker:
        return "a checker"
    if problem.task.interactor:
        return "an interactor"
    return ""


def _comparisons(problem: Problem) -> list[Comparison]:
    """Returns the problem's own comparison, and those of its overrides."""
    overridden = [override.comparison for override in problem.checking.overrides]
    return [problem.checking.comparison, *(comparison for comparison in overridden if comparison)]


def _idle_comparison(problem: Problem) -> Iterator[str]:
    program = judging_program_in_words(problem)
    if program and any(comparison != Comparison() for comparison in _comparisons(problem)):
        yield f"compare, ignore_case and tolerance do nothing beside {program}"
    if program and problem.checking.comparison.extract:
        yield f"extract does nothing beside {program}"
    comparison = problem.checking.comparison
    if problem.task.function and (comparison.mode not in ("tokens", "json") or comparison.extract):
        yield "compare and extract do nothing for a function, whose values are compared"


def _idle_overrides(problem: Problem) -> Iterator[str]:
    earlier_globs: list[str] = []
    for override in problem.checking.overrides:
        label = f"the override for {', '.join(override.tests)}"
        is_for_checker = override.args is not None or override.full_points is not None
        if is_for_checker and not problem.judging_programs:
            yield f"args and full_points do nothing in {label}, because there is no checker"
        names = [test.name for test in problem.tests if matches(test.name, override.tests)]
        if names and all(matches(name, earlier_globs) for name in names):
            yield f"{label} does nothing, because an earlier one fits all its tests"
        earlier_globs += override.tests

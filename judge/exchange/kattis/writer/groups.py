"""Plans the groups of tests in a package, so that they give the scores that the subtasks give.

Each subtask becomes a folder below `secret/`, and a test that is in several subtasks is in each of
their folders. A subtask may require others. If it earns all or nothing, its group simply holds
their tests too. Otherwise those tests become its gate, which is passed first and earns nothing.
"""

from collections.abc import Mapping
from typing import NamedTuple

from judge.engine.scoring import Groups
from judge.exchange.kattis.writer.programs import legal_name
from judge.model.problem import Problem, Subtask, TestCase

NO_POINTS = Subtask("", 0, ())
"""The subtask of a group whose tests earn nothing."""


class PlannedGroup(NamedTuple):
    """A folder of tests in the package."""

    folder: str
    """Its path below `data/`."""
    tests: list[TestCase]
    subtask: Subtask | None = None
    """How it is scored. None for the samples, and in a pass-fail problem."""
    gate: Mapping[TestCase, bool] = {}
    """The tests to pass first, and for each whether partial points will do."""


def pass_fail_groups(problem: Problem) -> list[PlannedGroup]:
    """Returns `sample` and `secret`. The latter must not be empty, so it may repeat the samples."""
    samples = [test for test in problem.tests if test.is_sample]
    others = [test for test in problem.tests if not test.is_sample]
    return [PlannedGroup("sample", samples), PlannedGroup("secret", others or samples)]


def scored_groups(problem: Problem, *, has_partial_scores: bool) -> list[PlannedGroup]:
    """Returns `sample`, a group for each subtask, and one for the tests that are in no subtask."""
    plan = Groups(problem, problem.tests)
    subtasks_of = dict(zip(problem.tests, plan.of_test, strict=True))
    groups = [PlannedGroup("sample", [test for test in problem.tests if test.is_sample])]
    digits = max(2, len(str(len(plan.subtasks))))
    for number, subtask in enumerate(plan.subtasks, 1):
        folder = f"secret/{number:0{digits}}-{legal_name(subtask.name or 'all')}"
        gate = _gate(plan.requirements[subtask.name], subtasks_of)
        group = PlannedGroup(folder, _tests_of(subtask, subtasks_of), subtask, gate)
        if subtask.scoring == "min" and not has_partial_scores:
            group = _with_gate_as_tests(group, problem)
        groups.append(group)
    strays = [test for test in problem.tests if not (subtasks_of[test] or test.is_sample)]
    if strays:
        groups.append(PlannedGroup("secret/no-points", strays, NO_POINTS))
    return groups


def _tests_of(subtask: Subtask, subtasks_of: dict[TestCase, list[Subtask]]) -> list[TestCase]:
    return [test for test, subtasks in subtasks_of.items() if subtask in subtasks]


def _with_gate_as_tests(group: PlannedGroup, problem: Problem) -> PlannedGroup:
    """Returns a group without a gate, which holds the gate's tests among its own, in order."""
    members = {*group.tests, *group.gate}
    return group._replace(tests=[test for test in problem.tests if test in members], gate={})


def _gate(required: list[str], subtasks_of: dict[TestCase, list[Subtask]]) -> dict[TestCase, bool]:
    """Returns the tests of the required subtasks, and for each whether partial points will do."""
    gate = {}
    for test, subtasks in subtasks_of.items():
        leniencies = [subtask.lenient for subtask in subtasks if subtask.name in required]
        if leniencies:
            gate[test] = all(leniencies)
    return gate

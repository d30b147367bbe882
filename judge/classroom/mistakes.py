"""Groups the students by the tests that they fail. The same tests usually mean the same mistake."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from judge.digests import digest_of
from judge.model.class_findings import MistakeGroup
from judge.model.problem import Problem, TestCase
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.workspace.text import open_test_file

GROUP_PREFIX = "group:"

_ID_LENGTH = 6
_SHOWN_INPUT_BYTES = 1000


def mistake_groups(
    problem: Problem, students: Iterable[str], result_of: Callable[[str], SolutionResult]
) -> list[MistakeGroup]:
    """Returns a problem's groups, the largest first. A program that did not run is in none."""
    members = defaultdict(list)
    for student in students:
        result = result_of(student)
        failed = tuple(test.name for test in result.tests if test.verdict.failed)
        if failed and result.verdict is not Verdict.JE:
            members[failed, _kind_of_failure(result)].append(student)
    groups = [
        _group(problem, failed, names, result_of(names[0]))
        for (failed, _), names in members.items()
    ]
    return sorted(groups, key=lambda group: -len(group.students))


def _kind_of_failure(result: SolutionResult) -> tuple[str, ...]:
    """Tells apart the programs that pass no test, which they may do for any reason at all."""
    if result.passed:
        return ()
    hint = re.sub(r"\d+", "", result.message)
    return result.verdict.value, hint


def _group(
    problem: Problem, failed: tuple[str, ...], students: list[str], example: SolutionResult
) -> MistakeGroup:
    names = set(failed)
    smallest = min((test for test in problem.tests if test.name in names), key=_input_size)
    with open_test_file(smallest.input, problem) as file:
        start = file.read(_SHOWN_INPUT_BYTES).decode(errors="replace")
        start += "…" if file.read(1) else ""
    [message] = [test.message for test in example.tests if test.name == smallest.name]
    group_id = (
        GROUP_PREFIX + digest_of((problem.id, failed, *_kind_of_failure(example)))[:_ID_LENGTH]
    )
    return MistakeGroup(
        group_id, problem.id, tuple(students), failed, smallest.name, start, message
    )


def _input_size(test: TestCase) -> int:
    return len(test.input) if isinstance(test.input, bytes) else os.path.getsize(test.input)

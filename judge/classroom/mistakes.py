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


class MistakeFinder:
    """Finds the groups of one problem. It is made before the judging, while the tests are there."""

    def __init__(self, problem: Problem) -> None:
        self.problem_id = problem.id
        self._sizes = {test.name: _input_size(test) for test in problem.tests}
        self._starts = {test.name: _start_of_input(problem, test) for test in problem.tests}

    def groups(
        self, students: Iterable[str], result_of: Callable[[str], SolutionResult]
    ) -> list[MistakeGroup]:
        """Returns the groups, the largest first. A program that did not run is in none."""
        members = defaultdict(list)
        for student in students:
            result = result_of(student)
            failed = tuple(test.name for test in result.tests if test.verdict.failed)
            if failed and result.verdict is not Verdict.JE:
                members[failed, _kind_of_failure(result)].append(student)
        groups = [
            self._group(failed, names, result_of(names[0]))
            for (failed, _), names in members.items()
        ]
        return sorted(groups, key=lambda group: -len(group.students))

    def _group(
        self, failed: tuple[str, ...], students: list[str], example: SolutionResult
    ) -> MistakeGroup:
        smallest = min(failed, key=self._sizes.__getitem__)
        digest = digest_of((self.problem_id, failed, *_kind_of_failure(example)))
        return MistakeGroup(
            id=GROUP_PREFIX + digest[:_ID_LENGTH],
            problem=self.problem_id,
            students=tuple(students),
            failed_tests=failed,
            test=smallest,
            input=self._starts[smallest],
            message=next(test.message for test in example.tests if test.name == smallest),
        )


def _kind_of_failure(result: SolutionResult) -> tuple[str, ...]:
    """Tells apart the programs that pass no test, which they may do for any reason at all."""
    if result.passed:
        return ()
    hint = re.sub(r"\d+", "", result.message)
    return result.verdict.value, hint


def _input_size(test: TestCase) -> int:
    return len(test.input) if isinstance(test.input, bytes) else os.path.getsize(test.input)


def _start_of_input(problem: Problem, test: TestCase) -> str:
    with open_test_file(test.input, problem) as file:
        start = file.read(_SHOWN_INPUT_BYTES).decode(errors="replace")
        return start + "…" if file.read(1) else start

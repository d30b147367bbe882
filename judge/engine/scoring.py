"""Combines the results of tests into a verdict and a score, and says which tests can be skipped."""

import math
from collections.abc import Sequence

from judge.model.names import matches
from judge.model.problem import DEFAULT_MAX_SCORE, Problem, ScoringMethod, Subtask, TestCase
from judge.model.results import SubtaskResult, TestResult
from judge.model.verdict import Verdict


class Groups:
    """A problem's subtasks, and which tests are in each. Without subtasks, all tests form one."""

    def __init__(self, problem: Problem, tests: Sequence[TestCase]) -> None:
        self.subtasks = problem.scoring.subtasks
        self.of_test: list[list[Subtask]]
        """For each test, by its index, the subtasks that it is in."""
        if self.subtasks:
            self.of_test = [self._containing(test) for test in tests]
        else:
            whole = Subtask("", DEFAULT_MAX_SCORE, ("*",), scoring=problem.scoring.method)
            self.subtasks = (whole,)
            self.of_test = [[whole] for _ in tests]
        self._by_name = {subtask.name: subtask for subtask in self.subtasks}
        self.requirements = {name: self._all_required_by(name) for name in self._by_name}
        """For each subtask's name, those that it requires, directly or through others."""

    def _containing(self, test: TestCase) -> list[Subtask]:
        return [subtask for subtask in self.subtasks if matches(test.name, subtask.tests)]

    def _all_required_by(self, name: str) -> list[str]:
        required = list(self._by_name[name].requires)
        for known in required:  # the list grows as it is read
            for further in self._by_name[known].requires:
                if further not in required:
                    required.append(further)
        return required

    def blocks(self, name: str, result: TestResult) -> bool:
        """Says whether this result costs the subtasks that require `name` their points."""
        if result.verdict is Verdict.PA:
            return not self._by_name[name].lenient
        return result.verdict is not Verdict.AC


class Cutoff:
    """Decides whether a test is skipped, from failures before it in test order and nothing else.

    After a TLE, a test is skipped if it can no longer change the score. With `fail_fast`, any
    failure skips the rest. More failures only ever skip more tests. So a test that is skipped while
    workers race ahead is also skipped by a final pass in order, and results do not depend on the
    number of workers.
    """

    def __init__(self, groups: Groups, run_all: bool, fail_fast: bool) -> None:
        self._groups = groups
        self._run_all = run_all
        self._fail_fast = fail_fast
        # Each of these is the index of the earliest test at which something happened.
        self._first_failure = math.inf
        self._first_timeout = math.inf
        self._blocked_at = dict.fromkeys(groups.requirements, math.inf)
        self._settled_at = dict.fromkeys(groups.requirements, math.inf)

    def note(self, index: int, result: TestResult) -> None:
        """Records the result of the test with this index."""
        if not result.verdict.failed:
            return
        self._first_failure = min(self._first_failure, index)
        if result.verdict is Verdict.TLE:
            self._first_timeout = min(self._first_timeout, index)
        for subtask in self._groups.of_test[index]:
            name = subtask.name
            if self._groups.blocks(name, result):
                self._blocked_at[name] = min(self._blocked_at[name], index)
            if _settles(subtask.scoring, result):
                self._settled_at[name] = min(self._settled_at[name], index)

    def skips(self, index: int) -> bool:
        """Says whether the results noted so far allow the test with this index to be skipped."""
        if self._fail_fast and self._first_failure < index:
            return True
        if self._run_all or self._first_timeout >= index:
            return False
        return all(self._is_decided(subtask, index) for subtask in self._groups.of_test[index])

    def _is_decided(self, subtask: Subtask, index: int) -> bool:
        """Says whether the tests before `index` have fixed the subtask's score."""
        if self._settled_at[subtask.name] < index:
            return True
        required = self._groups.requirements[subtask.name]
        return any(self._blocked_at[name] < index for name in required)


def _settles(method: ScoringMethod, failure: TestResult) -> bool:
    """Says whether, after this failure, later tests can no longer change a subtask's score."""
    if method == "prefix":
        return failure.verdict is not Verdict.PA
    return method == "min" and failure.share == 0


def overall(results: Sequence[TestResult]) -> Verdict:
    """Returns JE if any test got it, else the first failure, else AC if every test was run."""
    verdicts = [result.verdict for result in results]
    if Verdict.JE in verdicts:
        return Verdict.JE
    for verdict in verdicts:
        if verdict.failed:
            return verdict
    if not verdicts or Verdict.SKIP in verdicts:
        return Verdict.SKIP
    return Verdict.AC


def final_verdict(results: Sequence[TestResult], subtasks: Sequence[SubtaskResult]) -> Verdict:
    """Returns a solution's verdict. PA on a test that is worth nothing spoils no full score."""
    worth_points = [subtask for subtask in subtasks if subtask.max_score]
    if worth_points and all(map(_is_fully_earned, worth_points)):
        results = [result for result in results if result.verdict is not Verdict.PA]
    return overall(results)


def _is_fully_earned(subtask: SubtaskResult) -> bool:
    return subtask.verdict is Verdict.AC and subtask.score > 0  # it may lack a required subtask


def score_subtasks(groups: Groups, results: Sequence[TestResult]) -> tuple[SubtaskResult, ...]:
    """Returns the result of each subtask, given the result of each of the groups' tests."""
    members: dict[str, list[TestResult]] = {subtask.name: [] for subtask in groups.subtasks}
    for result, subtasks in zip(results, groups.of_test, strict=True):
        for subtask in subtasks:
            members[subtask.name].append(result)
    passed = {name for name, tests in members.items() if _is_passed(groups, name, tests)}
    scored = []
    for subtask in groups.subtasks:
        unmet = [name for name in groups.requirements[subtask.name] if name not in passed]
        scored.append(_subtask_result(subtask, members[subtask.name], unmet))
    return tuple(scored)


def _is_passed(groups: Groups, name: str, tests: Sequence[TestResult]) -> bool:
    """Says whether a subtask counts as passed for those that require it."""
    return bool(tests) and not any(groups.blocks(name, test) for test in tests)


def _subtask_result(
    subtask: Subtask, tests: Sequence[TestResult], unmet: Sequence[str]
) -> SubtaskResult:
    score = 0.0
    if tests and not unmet:
        score = subtask.points * _earned_share(subtask.scoring, tests)
    return SubtaskResult(
        subtask.name,
        overall(tests),
        score,
        max_score=subtask.points,
        passed=sum(test.verdict is Verdict.AC for test in tests),
        total=len(tests),
        message=f"requires {', '.join(unmet)}" if unmet else "",
    )


def _earned_share(method: ScoringMethod, tests: Sequence[TestResult]) -> float:
    if method == "min":
        return min(test.share for test in tests)
    earned = 0.0
    for test in tests:
        if method == "prefix" and test.verdict not in (Verdict.AC, Verdict.PA):
            break
        earned += test.share
    return earned / len(tests)

"""From the results of tests to a verdict and a score, and which tests cannot matter any more."""

from collections.abc import Sequence

from judge.model.names import matches
from judge.model.problem import Problem, ScoringMethod, Subtask, TestCase
from judge.model.results import SubtaskResult, TestResult
from judge.model.verdict import Verdict

_NEVER = 1 << 60


class Groups:
    """The subtasks of each test. A problem without subtasks is a single one worth 100."""

    def __init__(self, problem: Problem, tests: Sequence[TestCase]) -> None:
        self.subtasks = problem.scoring.subtasks or (
            Subtask("", 100.0, ("*",), (), problem.scoring.method),
        )
        self.of_test = [
            [each for each in self.subtasks if not each.name or matches(test.name, each.tests)]
            for test in tests
        ]
        by_name = {each.name: each for each in self.subtasks}
        self.requirements: dict[str, list[str]] = {}
        for subtask in self.subtasks:
            needed = list(subtask.requires)
            for name in needed:
                needed += (each for each in by_name[name].requires if each not in needed)
            self.requirements[subtask.name] = needed
        self._lenient = {each.name for each in self.subtasks if each.lenient}

    def blocks(self, name: str, result: TestResult) -> bool:
        """Says whether this result costs the subtasks that require `name` their points."""
        partial = result.verdict is Verdict.PA and name in self._lenient
        return result.verdict is not Verdict.AC and not partial


class Cutoff:
    """Decides whether a test is skipped, from failures before it in test order and nothing else.

    More failures only ever skip more tests. So a test skipped while workers race ahead is also
    skipped by the final pass in order, and results do not depend on their number.
    """

    def __init__(self, groups: Groups, run_all: bool, fail_fast: bool) -> None:
        self._groups = groups
        self._run_all = run_all
        self._fail_fast = fail_fast
        self._first_failure = self._first_timeout = _NEVER
        self._failed_at: dict[str, int] = {}
        self._settled_at: dict[str, int] = {}

    def note(self, index: int, result: TestResult) -> None:
        if not result.verdict.failed:
            return
        self._first_failure = min(self._first_failure, index)
        if result.verdict is Verdict.TLE:
            self._first_timeout = min(self._first_timeout, index)
        for subtask in self._groups.of_test[index]:
            name = subtask.name
            if self._groups.blocks(name, result):
                self._failed_at[name] = min(self._failed_at.get(name, _NEVER), index)
            if _settles(subtask.scoring, result):
                self._settled_at[name] = min(self._settled_at.get(name, _NEVER), index)

    def skips(self, index: int) -> bool:
        if self._fail_fast and self._first_failure < index:
            return True
        if self._run_all or self._first_timeout >= index:
            return False
        return all(
            self._settled_at.get(subtask.name, _NEVER) < index
            or any(
                self._failed_at.get(name, _NEVER) < index
                for name in self._groups.requirements[subtask.name]
            )
            for subtask in self._groups.of_test[index]
        )


def _settles(scoring: ScoringMethod, failure: TestResult) -> bool:
    """Says whether later tests can no longer change the subtask's score."""
    if scoring == "prefix":
        return failure.verdict is not Verdict.PA
    return scoring == "min" and not failure.share


def overall(results: Sequence[TestResult]) -> Verdict:
    verdicts = [result.verdict for result in results]
    if Verdict.JE in verdicts:
        return Verdict.JE
    complete = Verdict.AC if verdicts and Verdict.SKIP not in verdicts else Verdict.SKIP
    return next((verdict for verdict in verdicts if verdict.failed), complete)


def final_verdict(results: Sequence[TestResult], subtasks: Sequence[SubtaskResult]) -> Verdict:
    # Partial points on tests that are worth nothing do not spoil a full score.
    scoring = [subtask for subtask in subtasks if subtask.max_score]
    if scoring and all(each.verdict is Verdict.AC and each.score for each in scoring):
        return overall([result for result in results if result.verdict is not Verdict.PA])
    return overall(results)


def score_subtasks(groups: Groups, results: Sequence[TestResult]) -> tuple[SubtaskResult, ...]:
    members: dict[str, list[TestResult]] = {subtask.name: [] for subtask in groups.subtasks}
    for result, subtasks in zip(results, groups.of_test, strict=True):
        for subtask in subtasks:
            members[subtask.name].append(result)
    met = {
        name: bool(tests) and not any(groups.blocks(name, test) for test in tests)
        for name, tests in members.items()
    }
    scored = []
    for subtask in groups.subtasks:
        tests = members[subtask.name]
        unmet = [name for name in groups.requirements[subtask.name] if not met[name]]
        scored.append(
            SubtaskResult(
                subtask.name,
                overall(tests),
                0.0 if unmet or not tests else subtask.points * _share(subtask, tests),
                subtask.points,
                sum(test.verdict is Verdict.AC for test in tests),
                len(tests),
                f"requires {', '.join(unmet)}" if unmet else "",
            )
        )
    return tuple(scored)


def _share(subtask: Subtask, tests: Sequence[TestResult]) -> float:
    if subtask.scoring == "min":
        return min(test.share for test in tests)
    earned = 0.0
    for test in tests:
        if subtask.scoring == "prefix" and test.verdict not in (Verdict.AC, Verdict.PA):
            break
        earned += test.share
    return earned / len(tests)

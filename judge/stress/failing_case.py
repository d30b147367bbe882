"""Finds the case that failed, in a test that holds many, and runs it alone."""

import re
from bisect import bisect_left
from dataclasses import replace
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from judge.authoring.answers import ReferenceFailedError, answer, build_reference
from judge.checking.locate import opening
from judge.engine.engine import Engine
from judge.engine.runner import Runner
from judge.format.syntax.parser import parse_format
from judge.format.validate.cases import Cases, cases_by_format, cases_of_equal_length
from judge.model.errors import JudgeError, UsageError
from judge.model.job import Job
from judge.model.problem import Excerpt, TestCase
from judge.model.results import Evidence, SolutionResult, TestResult
from judge.model.verdict import Verdict
from judge.workspace.text import open_test_file

_LARGEST_BYTES, _GUESSED_BYTES = 16 << 20, 20_000
_LONGEST_S = 10
_LABEL = rb"(?im)^((?:case|test|scenario|data set)\s*#?\s*)\d+"
_LEFT_OVER = "passes alone, and fails only after earlier cases: state left over is the usual cause"


class _Run(NamedTuple):
    result: TestResult
    input: bytes
    output: bytes
    expected: bytes


def with_failing_case(engine: Engine, job: Job, result: SolutionResult) -> SolutionResult:
    """Returns the result with its first failure narrowed to one case, where that can be done."""
    problem, failed = job.problem, result.first_failure
    if not failed or failed.verdict not in (Verdict.WA, Verdict.RE) or problem.task.has_dialogue:
        return result
    test = next(each for each in problem.tests if each.name == failed.name)
    with (
        open_test_file(test.input, problem) as given,
        open_test_file(test.answer, problem) as wanted,
    ):
        data, expected = given.read(_LARGEST_BYTES), wanted.read(_LARGEST_BYTES)
    try:
        format = problem.inputs.format and parse_format(problem.inputs.format)
        cases = cases_by_format(format, data) if format else _guessed_cases(data, expected)
        if not cases or max(len(data), len(expected)) >= _LARGEST_BYTES:
            return result
        if failed.wall_s * (cases.total.bit_length() + 3) > _LONGEST_S:
            return result
        narrowed = _Narrowing(engine, job, test.name, cases, expected).narrow(failed, bool(format))
    except (JudgeError, UsageError, ReferenceFailedError):  # the verdict stands without it
        return result
    return replace(
        result, tests=tuple(narrowed if each is failed else each for each in result.tests)
    )


def _guessed_cases(data: bytes, expected: bytes) -> Cases | None:
    count = re.match(rb"([0-9]{1,9})[ \t]*\n", data)
    if not (count and 1 < int(count[1]) <= expected.count(b"\n") + 1):
        return None
    if len(data) <= _GUESSED_BYTES:
        from judge.format.infer.clues import Clues
        from judge.format.infer.draft import drafts

        for draft in drafts([data], Clues(has_cases=True))[:1]:
            if cases := cases_by_format(parse_format(Excerpt(draft)), data):
                return cases
    return cases_of_equal_length(data)


def _renumbered(text: bytes) -> bytes:
    return re.sub(_LABEL, rb"\g<1>1", text, count=1)


class _Narrowing:
    """Runs the first cases of a test, more and more of them, until the solution fails."""

    def __init__(self, engine: Engine, job: Job, name: str, cases: Cases, expected: bytes) -> None:
        problem = job.problem
        self._name = name
        self._cases = cases
        self._lines = expected.rstrip().splitlines(keepends=True)
        self._tokens = list(accumulate(len(line.split()) for line in self._lines))
        self._labels = [n for n, line in enumerate(self._lines) if re.match(_LABEL, line)]
        self._lines_per_case = 1
        self._runner = Runner(
            engine, problem, engine.build(problem, job.solution, engine.options.sanitize)
        )
        has_other = (
            problem.solution_rules.reference
            and not problem.solution_rules.reference.path.samefile(job.solution.path)
        )
        self._reference = build_reference(engine, problem) if has_other else None
        self._first = cache(lambda count: self._run(0, count))

    def narrow(self, failed: TestResult, is_stated: bool) -> TestResult:
        """Unless the cases are `is_stated` by a format, only what the runs bear out is said."""
        count = self._cases.total
        if len(self._lines) < count or (
            self._runner.problem.checking.checker
            and not self._reference
            and len(self._lines) != count
        ):
            return failed
        each, rest = divmod(len(self._lines), count)
        if not rest and len(self._first(1).output.strip().splitlines()) == each:
            self._lines_per_case = each
        number = bisect_left(
            range(count), True, 1, key=lambda n: self._first(n).result.verdict.failed
        )
        within = self._first(number)
        before = self._first(number - 1) if number > 1 else _Run(failed, b"", b"", b"")
        # Separate cases are answered one by one, so more of them only add to the output.
        printed, whole = within.output.split(), failed.output.encode().split()[:-1]
        is_online = printed[: len(whole)] == whole[: len(printed)]
        if within.result.verdict is not failed.verdict or not is_online:
            return failed
        expected = within.expected.removeprefix(before.expected)
        alone = self._run(number - 1, number, _renumbered(expected))
        same_answer = alone.expected.split() == _renumbered(expected).split()
        own_output = b" ".join(printed[len(before.output.split()) :])
        same_output = alone.output.split() == _renumbered(own_output).split()
        if not (expected.strip() and same_answer) or alone.result.verdict is Verdict.JE:
            return failed
        if alone.result.verdict is Verdict.AC:
            finding, shown = _LEFT_OVER, self._as_if_alone(alone, within, before)
        elif same_output or is_stated:
            finding, shown = "fails alone too", alone.result
        else:
            return failed
        if not (self._reference or self._labels):  # they could be queries on one state
            finding += " (if each case stands by itself)"
        old = failed.evidence
        evidence = shown.evidence and shown.evidence._replace(crash=old.crash if old else "")
        if evidence and old:
            evidence = evidence._replace(
                stderr=evidence.stderr or old.stderr, case=f"case {number}"
            )
        return replace(
            failed,
            message=f"{failed.message}\ncase {number} of {count} {finding}",
            evidence=evidence,
        )

    def _as_if_alone(self, alone: _Run, within: _Run, before: _Run) -> TestResult:
        """Returns the evidence for the case, with the output that it had after the others."""
        output = _renumbered(within.output.removeprefix(before.output))
        data, expected, printed = (
            opening(iter([each])) for each in (alone.input, alone.expected, output)
        )
        return replace(within.result, evidence=Evidence(data, expected, printed))

    def _run(self, start: int, end: int, expected: bytes = b"") -> _Run:
        """Judges some of the cases as a test of their own."""
        data = self._cases.as_input(start, end)
        test = TestCase(self._name, data, b"")
        with self._runner.execute(test, settle=False) as run:
            output = run.output.read(_LARGEST_BYTES)
            if self._reference:
                expected = answer(self._reference, test)
            expected = expected or self._answers_of_first(end, output)
            return _Run(
                self._runner.conclude(test._replace(answer=expected), run), data, output, expected
            )

    def _answers_of_first(self, count: int, output: bytes) -> bytes:
        """Cuts the stored answer after so many cases or, if their lengths vary, as the output."""
        total = self._cases.total
        if len(self._labels) == total:
            end = [*self._labels, len(self._lines)][count]
        elif self._lines_per_case * total == len(self._lines):
            end = self._lines_per_case * count
        else:
            end = max(count, bisect_left(self._tokens, len(output.split())) + 1)
        return b"".join(self._lines[: end if count < total else None])

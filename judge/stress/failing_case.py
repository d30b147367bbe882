"""Finds the case that failed, in a test that holds many, and runs it alone.

Many inputs start with a count of cases. A binary search finds the fewest leading cases on which the
solution fails, and the last of those is then run as a test of its own. For example, if the first
three of five cases pass and the first four fail, case 4 is run alone. If it fails again, the
mistake lies in that case. If it passes, the solution probably keeps state between cases.

Whenever the runs do not bear out that the cases are independent, nothing is said.
"""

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
from judge.model.problem import Excerpt, Problem, TestCase
from judge.model.results import Evidence, SolutionResult, TestResult
from judge.model.units import MIB
from judge.model.verdict import Verdict
from judge.workspace.text import open_test_file

_LARGEST_BYTES = 16 * MIB
_LARGEST_INFERRED_BYTES = 20_000
_TIME_BUDGET_S = 10
_RUNS_BESIDE_SEARCH = 3

_CASE_COUNT = rb"([0-9]{1,9})[ \t]*\n"
"""A first line that holds only a number."""
_LABEL = rb"(?im)^((?:case|test|scenario|data set)\s*#?\s*)\d+"
"""The start of an output line such as `Case #3:`. The group is what comes before the number."""

_FAILS_ALONE = "fails alone too"
_PASSES_ALONE = (
    "passes alone, and fails only after earlier cases: state left over is the usual cause"
)


def with_failing_case(engine: Engine, job: Job, result: SolutionResult) -> SolutionResult:
    """Returns the result with its first failure narrowed to one case, where that can be done."""
    failure = result.first_failure
    if failure is None or failure.verdict not in (Verdict.WA, Verdict.RE):
        return result
    if job.problem.task.has_dialogue:
        return result
    test = next(test for test in job.problem.tests if test.name == failure.name)
    with (
        open_test_file(test.input, job.problem) as input_file,
        open_test_file(test.answer, job.problem) as answer_file,
    ):
        data = input_file.read(_LARGEST_BYTES)
        expected = answer_file.read(_LARGEST_BYTES)
    if max(len(data), len(expected)) >= _LARGEST_BYTES:
        return result
    try:
        cases = _split_into_cases(job.problem, data, expected)
        if not cases or not _is_affordable(failure, cases):
            return result
        narrowed = _CaseSearch(engine, job, test.name, cases, expected).narrow(failure)
    except (JudgeError, UsageError, ReferenceFailedError):  # the verdict stands without it
        return result
    tests = tuple(narrowed if judged is failure else judged for judged in result.tests)
    return replace(result, tests=tests)


def _is_affordable(failure: TestResult, cases: Cases) -> bool:
    runs = cases.total.bit_length() + _RUNS_BESIDE_SEARCH
    return failure.wall_s * runs <= _TIME_BUDGET_S


def _split_into_cases(problem: Problem, data: bytes, expected: bytes) -> Cases | None:
    """Splits an input by the problem's format, or else by a guessed one, or into equal parts."""
    if problem.inputs.format:
        return cases_by_format(parse_format(problem.inputs.format), data)
    count = re.match(_CASE_COUNT, data)
    answer_lines = expected.count(b"\n") + 1
    if count is None or not 1 < int(count[1]) <= answer_lines:
        return None
    return _cases_by_inferred_format(data) or cases_of_equal_length(data)


def _cases_by_inferred_format(data: bytes) -> Cases | None:
    if len(data) > _LARGEST_INFERRED_BYTES:
        return None
    from judge.format.infer.clues import Clues
    from judge.format.infer.draft import drafts

    formats = drafts([data], Clues(has_cases=True))
    if not formats:
        return None
    return cases_by_format(parse_format(Excerpt(formats[0])), data)


def _renumbered(text: bytes) -> bytes:
    """Turns the first label, such as `Case #4`, into `Case #1`, as it is for a case run alone."""
    return re.sub(_LABEL, rb"\g<1>1", text, count=1)


class _StoredAnswer:
    """A test's answer, which can be cut after any number of cases."""

    def __init__(self, expected: bytes, case_count: int) -> None:
        self.lines = expected.rstrip().splitlines(keepends=True)
        self.label_rows = [row for row, line in enumerate(self.lines) if re.match(_LABEL, line)]
        self.lines_per_case = 1
        self._case_count = case_count
        self._tokens_up_to_row = list(accumulate(len(line.split()) for line in self.lines))

    def of_first_cases(self, count: int, output: bytes) -> bytes:
        """Returns the answers of the first cases, for which the solution printed `output`."""
        if count >= self._case_count:
            end = len(self.lines)
        elif len(self.label_rows) == self._case_count:
            end = self.label_rows[count]
        elif self.lines_per_case * self._case_count == len(self.lines):
            end = self.lines_per_case * count
        else:
            # The answers vary in length, so take as many tokens as the solution printed.
            end = max(count, bisect_left(self._tokens_up_to_row, len(output.split())) + 1)
        return b"".join(self.lines[:end])


class _Run(NamedTuple):
    """A run of the solution on some of a test's cases."""

    result: TestResult
    input: bytes = b""
    output: bytes = b""
    expected: bytes = b""


class _CaseSearch:
    """The search for the first failing case of one test."""

    def __init__(self, engine: Engine, job: Job, name: str, cases: Cases, expected: bytes) -> None:
        self._problem = job.problem
        self._name = name
        self._cases = cases
        self._answer = _StoredAnswer(expected, cases.total)
        program = engine.build(job.problem, job.solution, engine.options.sanitize)
        self._runner = Runner(engine, job.problem, program)
        self._reference = None
        reference = job.problem.solution_rules.reference
        if reference and not reference.path.samefile(job.solution.path):
            self._reference = build_reference(engine, job.problem)
        self._run_first_cases = cache(lambda count: self._run(0, count))

    def narrow(self, failure: TestResult) -> TestResult:
        """Returns the failure with the case's number and evidence, or unchanged if in doubt."""
        if not self._can_split_answer():
            return failure
        self._learn_lines_per_case()
        number = self._first_failing_number()
        up_to_case = self._run_first_cases(number)
        no_cases = _Run(failure)  # only its empty output and answer are used
        before_case = self._run_first_cases(number - 1) if number > 1 else no_cases
        if not _repeats_failure(up_to_case, failure):
            return failure

        expected = _renumbered(up_to_case.expected.removeprefix(before_case.expected))
        alone = self._run(number - 1, number, expected)
        has_same_answer = alone.expected.split() == expected.split()
        if not expected.strip() or not has_same_answer or alone.result.verdict is Verdict.JE:
            return failure

        if alone.result.verdict is Verdict.AC:
            evidence = _evidence_after_earlier_cases(alone, up_to_case, before_case)
            return self._described(failure, number, _PASSES_ALONE, evidence)
        # Only a stated format makes it certain that the case was cut out in the right place.
        if self._problem.inputs.format or _prints_the_same(alone, up_to_case, before_case):
            return self._described(failure, number, _FAILS_ALONE, alone.result.evidence)
        return failure

    def _can_split_answer(self) -> bool:
        """Says whether the stored answer has the lines to be cut into one part for each case."""
        line_count = len(self._answer.lines)
        if self._problem.checking.checker and not self._reference:
            # A right output may differ in length from the answer, so it is no guide to the cut.
            return line_count == self._cases.total
        return line_count >= self._cases.total

    def _learn_lines_per_case(self) -> None:
        """Takes all answers to be equally long if the output for the first case agrees."""
        lines, remainder = divmod(len(self._answer.lines), self._cases.total)
        if remainder == 0 and len(self._run_first_cases(1).output.strip().splitlines()) == lines:
            self._answer.lines_per_case = lines

    def _first_failing_number(self) -> int:
        """Returns the fewest leading cases on which the solution fails, by binary search."""

        def fails(count: int) -> bool:
            return self._run_first_cases(count).result.verdict.failed

        return bisect_left(range(self._cases.total), True, lo=1, key=fails)

    def _described(
        self, failure: TestResult, number: int, conclusion: str, evidence: Evidence | None
    ) -> TestResult:
        message = f"{failure.message}\ncase {number} of {self._cases.total} {conclusion}"
        if not (self._reference or self._answer.label_rows):  # they could be queries on one state
            message += " (if each case stands by itself)"
        if evidence and failure.evidence:
            evidence = evidence._replace(
                crash=failure.evidence.crash,
                stderr=evidence.stderr or failure.evidence.stderr,
                case=f"case {number}",
            )
        elif evidence:
            evidence = evidence._replace(crash="")
        return replace(failure, message=message, evidence=evidence)

    def _run(self, start: int, end: int, expected: bytes = b"") -> _Run:
        """Judges the cases from index `start` up to `end` as a test of their own.

        The answer is the reference's, or else `expected`, or else a part of the stored answer.
        """
        data = self._cases.as_input(start, end)
        test = TestCase(self._name, data, b"")
        with self._runner.execute(test, settle=False) as run:
            output = run.output.read(_LARGEST_BYTES)
            if self._reference:
                expected = answer(self._reference, test)
            if not expected:
                expected = self._answer.of_first_cases(end, output)
            result = self._runner.conclude(test._replace(answer=expected), run)
        return _Run(result, data, output, expected)


def _repeats_failure(run: _Run, failure: TestResult) -> bool:
    """Says whether a run on the first cases has the whole test's verdict and starts its output.

    Independent cases are answered one by one, so further cases can only add to the output.
    """
    tokens = run.output.split()
    whole_tokens = failure.output.encode().split()[:-1]  # the last token may have been cut
    shared = min(len(tokens), len(whole_tokens))
    return run.result.verdict is failure.verdict and tokens[:shared] == whole_tokens[:shared]


def _prints_the_same(alone: _Run, up_to_case: _Run, before_case: _Run) -> bool:
    """Says whether the case has the same output alone as it has after the earlier cases."""
    earlier_tokens = len(before_case.output.split())
    output = b" ".join(up_to_case.output.split()[earlier_tokens:])
    return alone.output.split() == _renumbered(output).split()


def _evidence_after_earlier_cases(alone: _Run, up_to_case: _Run, before_case: _Run) -> Evidence:
    """Returns the case's input and answer, with the output that it had after the earlier cases."""
    output = _renumbered(up_to_case.output.removeprefix(before_case.output))
    return Evidence(opening([alone.input]), opening([alone.expected]), opening([output]))

"""Stress tests several solutions at once, in rounds of the ordinary search.

A round is a `StressTest` whose `Panel` holds the solutions that have not failed yet. It ends at the
first input that one of them fails. That input is shrunk, and tried on every solution. Any other
that fails on it has it shrunk further, since its mistake may be a different one. The next round
starts from the same seed, and soon catches up, as the tester remembers the runs so far.

For example, A and B mishandle negative numbers, and C lists of three. The first round finds that A
fails on `4 -7`, which shrinks to `-1`, and B fails on that too. The second round runs C alone and
leads to `0 0 0`. In the end, each solution is given the smallest of those inputs that it fails.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from judge.engine.engine import Engine
from judge.format.infer.draft import Guess
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Stage
from judge.model.joint_results import JointResult, SolutionFinding, nothing_tried
from judge.model.problem import Problem, TestCase
from judge.model.programs import Solution
from judge.model.results import Counterexample, Evidence, StressResult
from judge.stress.builds import build_all
from judge.stress.lone_checker import CheckerNeedsAnswerError
from judge.stress.panel import Member, Panel, RememberingTester
from judge.stress.state import Failure
from judge.stress.stress_test import StressTest

_LEAST_ROUND_S = 1.0
"""A round gets this long even if the time is up, so that it can catch up with the one before."""


@dataclass
class _FailingInput:
    """A shrunk input, and the members that fail on it."""

    result: StressResult
    """The result of the member for which it was first found."""
    counterexample: Counterexample
    test_name: str
    """The name of the stored test that it is, which may decide how it is checked, or ""."""
    results: dict[Member, StressResult] = field(default_factory=dict)

    def rank(self) -> tuple[bool, int, bytes]:
        """Orders inputs: first those that the problem is likelier to allow, then the shorter."""
        data = self.counterexample.input
        return self.result.may_be_forbidden, len(data), data

    def result_with(self, counterexample: Counterexample) -> StressResult:
        """Returns the result of another member, whose failure on this input is given."""
        shown_input = (self.counterexample.result.evidence or Evidence()).input
        evidence = (counterexample.result.evidence or Evidence())._replace(input=shown_input)
        judged = replace(counterexample.result, evidence=evidence)
        return self.result._replace(
            counterexample=counterexample._replace(result=judged),
            growth="",
            replay_seed=None,
            # This member may pass the input that was found, and fail only on the shrunk one.
            worst_case="" if self.result.shrunk else self.result.worst_case,
        )


class JointStressTest:
    """A stress test of one or more solutions, which must be known to compile."""

    def __init__(
        self,
        engine: Engine,
        problem: Problem,
        solutions: Sequence[Solution],
        drafts: Sequence[Guess] = (),
        uses_lone_checker: bool = True,
    ) -> None:
        """Takes what `StressTest` takes, but several solutions."""
        self._engine = engine
        self._problem = problem
        self._drafts = drafts
        build = partial(build_all, engine, problem, uses_lone_checker=uses_lone_checker)
        first = build(solutions[0], is_guess=bool(drafts))
        self._tester = RememberingTester.like(first.tester)
        self._members = []
        for solution, builds in zip(solutions, [first, *map(build, solutions[1:])], strict=True):
            shared = builds._replace(tester=self._tester, witnesses=first.witnesses)
            self._members.append(Member(solution, shared))
        self._inputs: dict[bytes, _FailingInput] = {}
        self._shrinking_seconds = 0.0

    def run(self, seed: int, seconds: float) -> JointResult:
        """Searches for `seconds` in all. Shrinking gets as long again, so it starves no search.

        Once a failure is found, it is returned even after Ctrl-C or an error.
        """
        self._shrinking_seconds = seconds
        passed = nothing_tried(seed)
        interrupted = False
        try:
            passed = self._run_rounds(seed, seconds) or passed
        except KeyboardInterrupt:
            if not self._inputs:
                raise
            interrupted = True
            self._give_up(UsageError("the search was interrupted"))
        except (JudgeError, UsageError) as error:
            if not self._inputs or isinstance(error, CheckerNeedsAnswerError):
                raise
            self._give_up(error)
        findings = tuple(self._finding(member, passed) for member in self._members)
        counterexamples = tuple(each.result for each in self._ranked_inputs())
        return JointResult(seed, findings, counterexamples, interrupted=interrupted)

    def _run_rounds(self, seed: int, seconds: float) -> StressResult | None:
        """Returns the result of the round that found nothing, or None if all members failed."""
        least_seconds = min(seconds, _LEAST_ROUND_S)
        while remaining := self._remaining():
            # Every round takes its words and numbers from the same source, to make the same inputs.
            first = self._members[0].solution
            builds = remaining[0].builds._replace(panel=Panel(remaining))
            test = StressTest(self._engine, self._problem, first, self._drafts, builds=builds)
            began = time.monotonic()
            result = test.run(seed, max(seconds, least_seconds), explain=False)
            seconds -= time.monotonic() - began
            if test.failure is None:
                return result
            self._follow_up(test, test.failure, result)
        return None

    def _remaining(self) -> list[Member]:
        failed = {member for each in self._inputs.values() for member in each.results}
        return [member for member in self._members if member not in failed]

    def _give_up(self, error: UsageError | JudgeError) -> None:
        for member in self._remaining():
            member.errors.append(error)

    def _follow_up(self, test: StressTest, failure: Failure, unshrunk: StressResult) -> None:
        """Shrinks a round's failure, for its own member and then for each that is newly caught."""
        waiting = self._remaining()
        finder = next(member for member in waiting if member.owns(failure.program))
        waiting.remove(finder)
        result = unshrunk if unshrunk.interrupted else self._shrink(test, failure, unshrunk.seed)
        self._record(finder, result, failure)
        while member := next(filter(self._failed_inputs, waiting), None):
            waiting.remove(member)
            self._shrink_further(test, member)

    def _shrink_further(self, test: StressTest, member: Member) -> None:
        """Shrinks, for this member, the smallest of the others' inputs that it fails."""
        found = self._failed_inputs(member)[0]
        start = found.results[member]
        assert start.counterexample
        stored_test = found.test_name or None
        failure = Failure(start.counterexample, member.builds.solution, stored_test=stored_test)
        own = self._shrink(test, failure, start.seed)
        own = own._replace(
            origin=start.origin, worst_case=start.worst_case, shrunk=own.shrunk or start.shrunk
        )
        self._record(member, own, failure)

    def _shrink(self, test: StressTest, failure: Failure, seed: int) -> StressResult:
        began = time.monotonic()
        result = test.explained(failure, seed, self._shrinking_seconds)
        self._shrinking_seconds -= time.monotonic() - began
        return result

    def _record(self, member: Member, result: StressResult, failure: Failure) -> None:
        """Notes a member's shrunk failure. If the input is new, it is tried on all the others."""
        counterexample = result.counterexample
        assert counterexample
        data = counterexample.input
        is_new = data not in self._inputs
        if is_new:
            test_name = failure.stored_test if data == failure.counterexample.input else None
            self._inputs[data] = _FailingInput(result, counterexample, test_name or "")
        found = self._inputs[data]
        found.results[member] = result
        if result.interrupted:
            raise KeyboardInterrupt
        if is_new:
            self._try_on_others(found)

    def _try_on_others(self, found: _FailingInput) -> None:
        self._engine.emit(Stage("trying the input on the other solutions"))
        others = [member for member in self._members if member not in found.results]
        outcomes = self._engine.map(partial(self._try, found), others)
        for member, counterexample in zip(others, outcomes, strict=True):
            if counterexample:
                found.results[member] = found.result_with(counterexample)

    def _try(self, found: _FailingInput, member: Member) -> Counterexample | None:
        known = found.counterexample
        # An empty answer is a real one only if the reference gave it. It may fail on a stored test.
        is_from_reference = self._tester.reference is not None and not found.test_name
        answer = known.expected if known.expected or is_from_reference else None
        test = TestCase(found.test_name, known.input, answer)
        try:
            return self._tester.counterexample(member.builds.solution, test, record=True)
        except JudgeError as error:
            member.errors.append(error)
            return None

    def _ranked_inputs(self) -> list[_FailingInput]:
        return sorted(self._inputs.values(), key=_FailingInput.rank)

    def _failed_inputs(self, member: Member) -> list[_FailingInput]:
        """Returns the inputs that a member fails, the smallest first."""
        return [each for each in self._ranked_inputs() if member in each.results]

    def _finding(self, member: Member, passed: StressResult) -> SolutionFinding:
        failed = self._failed_inputs(member)
        if failed:
            inputs = tuple(each.counterexample.input for each in failed)
            return SolutionFinding(member.solution, failed[0].results[member], inputs)
        if member.errors:
            return SolutionFinding(
                member.solution, nothing_tried(passed.seed), error=member.errors[0]
            )
        return SolutionFinding(member.solution, passed)

"""Tells whether a program reads more, or less, than an input holds.

Take the sample `1`, `0 0 50`. It could be a number and three more, or a count and one line. If the
reference looks for a second line after `2`, `0 0 50`, then the first value is a count. A program in
C or C++ does not crash there. It goes on with nonsense, which must not be taken for an answer.

To see this, the input is padded with more spaces than a buffer holds. A program that looks for
another value passes over all of them, and one that has read enough does not.
"""

import io
from collections.abc import Sequence
from typing import NamedTuple

from judge.authoring.samples import stored_inputs
from judge.engine.engine import Engine
from judge.engine.tasks import kind_of
from judge.engine.tasks.plain import PlainTask
from judge.format.infer.trials import Stop
from judge.languages.program import Program
from judge.model.problem import Problem
from judge.sandbox.command import Outcome
from judge.workspace.text import read_test_file

_PADDING = b" " * (1 << 18)
_TESTS_BYTES = 20_000
_MOST_TESTS = 4

# Programs read before they compute, so a run need not be waited for until it ends.
_LEAST_S = 0.2
_FACTOR_ON_TESTS = 2


class Reader(NamedTuple):
    """A program that stops reading where the stored tests end."""

    task: PlainTask
    seconds: float
    """The CPU time after which a run is stopped."""
    reads_last_value: bool = True
    """False if it seems to stop early even in a stored test, as `fgets` does at the padding."""

    @classmethod
    def of(cls, engine: Engine, problem: Problem, program: Program) -> "Reader | None":
        """Returns None if the program tells nothing, as when it reads all its input at once."""
        tests = stored_inputs(problem, _TESTS_BYTES)[:_MOST_TESTS]
        if kind_of(problem) is not PlainTask or problem.task.input_file or not tests:
            return None
        task = PlainTask(engine, problem, program)
        inputs = [read_test_file(test.input, problem) for test in tests]
        return cls(task, task.limits.time_s)._if_it_stops_on(inputs)

    def _if_it_stops_on(self, inputs: Sequence[bytes]) -> "Reader | None":
        longest_s = 0.0
        for data in inputs:
            outcome = self._run(data + _PADDING)
            if not outcome.succeeded or _has_read_padding(outcome, data):
                return None
            longest_s = max(longest_s, outcome.cpu_s)
        return self._replace(
            seconds=_LEAST_S + _FACTOR_ON_TESTS * longest_s,
            reads_last_value=self.stop_in(inputs[0]) is Stop.AT_THE_END,
        )

    def wants_more(self, data: bytes) -> bool:
        """Says whether the program looks for another value after the end of this input."""
        return _has_read_padding(self._run(data + _PADDING), data)

    def stop_in(self, data: bytes) -> Stop:
        """Runs the program with padding before and after the last value, to see where it stops."""
        words = data.split()
        if not words:
            return Stop.UNKNOWN
        if not self.reads_last_value:
            return Stop.BEYOND if self.wants_more(data) else Stop.UNKNOWN
        start_of_last = data.rindex(words[-1])
        head = data[:start_of_last]
        padded = head + _PADDING + data[start_of_last:]
        outcome = self._run(padded + _PADDING)
        if _has_read_padding(outcome, padded):
            return Stop.BEYOND
        if _has_read_padding(outcome, head):
            return Stop.AT_THE_END
        return Stop.EARLY if outcome.succeeded else Stop.UNKNOWN

    def _run(self, data: bytes) -> Outcome:
        """Returns a closed outcome, since the output is of no interest."""
        command = self.task.command_for(io.BytesIO(data))
        command = command._replace(caps=command.caps._replace(cpu_s=self.seconds))
        outcome = self.task.engine.sandbox.run(command)
        outcome.close()
        return outcome


def _has_read_padding(outcome: Outcome, text_before: bytes) -> bool:
    return outcome.stdin_offset >= len(text_before) + len(_PADDING)

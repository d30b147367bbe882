"""The usual kind of task: the solution reads an input and writes an output."""

import io
import os
from typing import BinaryIO

from judge.checking.protocols import CheckResult
from judge.engine.tasks.task_type import Execution, TaskType
from judge.model.problem import TestCase
from judge.model.units import format_bytes
from judge.model.verdict import Verdict
from judge.sandbox.command import Command, Outcome
from judge.workspace.text import open_test_file, read_test_file


class PlainTask(TaskType):
    """Runs a solution once for each test, on the standard streams or on named files."""

    def run(self, test: TestCase, careful: bool, record: bool) -> Execution:
        with open_test_file(test.input, self.problem) as data:
            outcome = self._run_on(data, careful)
        comparison = self.problem.checking.comparison
        is_for_beginners = comparison.mode == "numbers" or comparison.extract
        if is_for_beginners and outcome.exit_code > 0 and not self.problem.task.wrapping:
            # These comparisons are for beginners' programs, which often end by waiting for
            # Enter. One that only crashed on the end of its input passes with one more line.
            outcome.close()
            with_enter = read_test_file(test.input, self.problem).rstrip(b"\n") + b"\n\n"
            outcome = self._run_on(io.BytesIO(with_enter), careful)
        return self._execution(outcome)

    def _run_on(self, data: BinaryIO, careful: bool) -> Outcome:
        return self.engine.sandbox.run(
            self.command_for(data, careful), alone=self.runs_alone(careful)
        )

    def _execution(self, outcome: Outcome) -> Execution:
        failure = self.failure(outcome)
        output = self.output_of(outcome)
        name = self.problem.task.output_file
        if output is None:
            missing = CheckResult(Verdict.WA, f"did not write the file {name}")
            return Execution(outcome, io.BytesIO(), failure or missing)
        limit = self.limits.output_bytes
        if name in outcome.files and os.fstat(output.fileno()).st_size > limit:
            failure = CheckResult(Verdict.OLE, f"wrote more than {format_bytes(limit)}")
        return Execution(outcome, output, failure)

    def command_for(self, data: BinaryIO, careful: bool = False) -> Command:
        """Returns the command that gives the solution this input, on stdin or as a named file."""
        task = self.problem.task
        command = self.command(careful)
        if task.output_file:
            command = command._replace(collect=(task.output_file,))
        if not task.input_file:
            return command._replace(stdin=data)
        if task.streams_too:
            content = data.read()
            command = command._replace(stdin=io.BytesIO(content))
            data = io.BytesIO(content)
        return command._replace(files={**command.files, task.input_file: data})

    def output_of(self, outcome: Outcome) -> BinaryIO | None:
        """Returns the solution's output, or None if it did not write the named file."""
        task = self.problem.task
        if not task.output_file:
            return outcome.stdout
        if task.output_file in outcome.files:
            return outcome.files[task.output_file]
        return outcome.stdout if task.streams_too else None

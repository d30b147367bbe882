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
    def run(self, test: TestCase, careful: bool, record: bool) -> Execution:
        with open_test_file(test.input, self.problem) as data:
            outcome = self.engine.sandbox.run(self.command_for(data, careful), alone=careful)
        if self.problem.checking.comparison.mode == "numbers" and outcome.exit_code > 0:
            # It may only be waiting at a closing "press Enter".
            outcome.close()
            entered = io.BytesIO(read_test_file(test.input, self.problem).rstrip(b"\n") + b"\n\n")
            outcome = self.engine.sandbox.run(self.command_for(entered, careful), alone=careful)
        result, output = self.failure(outcome), self.output_of(outcome)
        name, most = self.problem.task.output_file, self.limits.output_bytes
        if output is None:
            missing = CheckResult(Verdict.WA, f"did not write the file {name}")
            return Execution(outcome, io.BytesIO(), result or missing)
        if name in outcome.files and os.fstat(output.fileno()).st_size > most:
            result = CheckResult(Verdict.OLE, f"wrote more than {format_bytes(most)}")
        return Execution(outcome, output, result)

    def command_for(self, data: BinaryIO, careful: bool = False) -> Command:
        """Returns the command that gives the solution this input, on stdin or as a named file."""
        problem, command = self.problem, self.command(careful)
        if problem.task.output_file:
            command = command._replace(collect=(problem.task.output_file,))
        if problem.task.input_file and problem.task.streams_too:
            command, data = (
                command._replace(stdin=io.BytesIO(whole := data.read())),
                io.BytesIO(whole),
            )
        if problem.task.input_file:
            return command._replace(files={**command.files, problem.task.input_file: data})
        return command._replace(stdin=data)

    def output_of(self, outcome: Outcome) -> BinaryIO | None:
        """Returns the solution's output, or None if it did not write the named file."""
        name = self.problem.task.output_file
        fallback = outcome.stdout if self.problem.task.streams_too or not name else None
        return outcome.files.get(name or "", fallback)

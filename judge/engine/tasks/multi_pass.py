"""The kind of task in which the solution runs again on inputs that its checker hands on."""

import contextlib
import io
from collections.abc import Iterator, Mapping

from judge.checking.canonical import ChunkSource
from judge.checking.locate import opening
from judge.checking.protocols import NEXT_PASS
from judge.engine.output_check import check_output, file_chunks, stream_chunks
from judge.engine.tasks.interactive import InteractiveTask
from judge.engine.tasks.plain import PlainTask
from judge.engine.tasks.task_type import Execution, TaskType
from judge.model.errors import JudgeError
from judge.model.problem import Problem, TestCase
from judge.sandbox.command import Outcome

_BETWEEN_PASSES = "---"


class MultiPassTask(TaskType):
    """Runs each pass as a plain or an interactive task: a new process, with the whole limits."""

    has_dialogue = True

    def run(self, test: TestCase, careful: bool, record: bool) -> Execution:
        most_passes = self.problem.task.passes
        feedback: dict[str, bytes] = {}
        outcomes: list[Outcome] = []
        dialogue: list[str] = []
        for number in range(1, most_passes + 1):
            run = self._one_pass(test, feedback, careful, record)
            result = run.result
            assert result
            outcomes.append(run.outcome)
            if record and number > 1:
                dialogue.append(_BETWEEN_PASSES)
            dialogue += run.dialogue
            if result.handed_on is None:
                if result.message:
                    result = result._replace(message=f"pass {number}: {result.message}")
                return Execution(_with_peak_usage(outcomes), io.BytesIO(), result, tuple(dialogue))
            feedback = dict(result.handed_on)
            test = test._replace(input=feedback.pop(NEXT_PASS))
        name = self.problem.judging_programs[0].path.name
        raise JudgeError(f"{name} asked for more than {most_passes} passes")

    def _one_pass(
        self, test: TestCase, feedback: Mapping[str, bytes], careful: bool, record: bool
    ) -> Execution:
        """Returns a run that has its result, and is closed."""
        helper = self.problem.judging_programs[0]._replace(feedback=feedback)
        if not self.problem.task.interactor:
            return self._checked_pass(self.problem.with_checker(helper), test, careful, record)
        task = InteractiveTask(self.engine, self.problem.with_interactor(helper), self.program)
        run = task.run(test, careful, record)
        run.close()
        return run

    def _checked_pass(
        self, problem: Problem, test: TestCase, careful: bool, record: bool
    ) -> Execution:
        task = PlainTask(self.engine, problem, self.program)
        with contextlib.closing(task.run(test, careful, record)) as run:
            result = run.result
            if result is None:
                result, _ = check_output(self.engine, problem, test, run.output)
            dialogue: list[str] = []
            if record:
                dialogue += _as_turns("<", file_chunks(problem, test.input))
                dialogue += _as_turns(">", stream_chunks(run.output))
            return run._replace(result=result, dialogue=tuple(dialogue))


def _as_turns(mark: str, text: ChunkSource) -> Iterator[str]:
    """Yields the first lines of an input or an output as lines of a dialogue."""
    snippet = opening(text())
    for line in snippet.lines:
        yield f"{mark} {line}"
    if snippet.more:
        yield f"{mark} ..."


def _with_peak_usage(outcomes: list[Outcome]) -> Outcome:
    """Returns the last pass's outcome, with the most time and memory that any pass used."""
    return outcomes[-1]._replace(
        cpu_s=max(outcome.cpu_s for outcome in outcomes),
        wall_s=max(outcome.wall_s for outcome in outcomes),
        memory_bytes=max(outcome.memory_bytes for outcome in outcomes),
    )

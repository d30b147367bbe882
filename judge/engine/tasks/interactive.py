"""The kind of task in which the solution talks to an interactor."""

import contextlib
import io
from collections.abc import Iterator

from judge.checking.protocols import CheckResult, adapter_for
from judge.engine.tasks.task_type import Execution, TaskType
from judge.model.errors import JudgeError
from judge.model.problem import TestCase
from judge.model.verdict import Verdict
from judge.sandbox.command import Command, Interaction, Outcome
from judge.workspace.text import open_test_file

_PASSING = (Verdict.AC, Verdict.PA)


class InteractiveTask(TaskType):
    has_dialogue = True

    def run(self, test: TestCase, careful: bool, record: bool) -> Execution:
        problem, sandbox = self.problem, self.engine.sandbox
        assert problem.task.interactor
        interactor = self.engine.build_helper(problem, problem.task.interactor)
        result: CheckResult | None = None

        def accepts(outcome: Outcome) -> bool:
            nonlocal result
            if outcome.stopped != "request":
                try:
                    result = interactor.result(outcome)
                except JudgeError as error:
                    result = CheckResult(Verdict.JE, str(error))
            return result is not None and result.verdict in _PASSING

        @contextlib.contextmanager
        def commands() -> Iterator[tuple[Command, Command]]:
            with (
                open_test_file(test.input, problem) as data,
                open_test_file(test.answer, problem) as answer,
            ):
                call = adapter_for(interactor.helper).call(data, answer, None)
                solution = self.command(careful)
                yield solution, interactor.command(call, wait_s=solution.caps.idle_s)

        with commands() as pair:
            interaction = sandbox.interact(*pair, accepts, record, alone=careful)
        outcome, stopped = interaction.solution, interaction.interactor.stopped
        flooded = stopped == "cpu" and outcome.cpu_s > self.limits.time_s
        swamped = stopped in ("memory", "scratch") or (stopped and interaction.backed_up)
        if swamped and not flooded:
            # Held up at a full pipe, a flood looks like a long answer to a slow interactor.
            with commands() as pair:
                free = sandbox.run_buffered(*pair)
            if free and (free.stopped == "output" or free.cpu_s > self.limits.time_s):
                outcome, flooded = free, True
        if result is None or flooded or result.verdict in _PASSING:
            if failure := self.failure(outcome):
                unflushed = outcome.stopped == "idle" and not interaction.backed_up
                hint = "; did you flush the output?" if unflushed else ""
                result = failure._replace(message=failure.message + hint)
            elif problem.checking.checker and result and result.verdict is Verdict.AC:
                result = None
        if result and result.doubt:
            self.engine.warn(f"{interactor.helper.path.name} {result.doubt}")
        files = dict(interaction.interactor.files)
        output = files.pop("output", None) or io.BytesIO()
        interaction.interactor._replace(files=files).close()
        return Execution(outcome, output, result, _transcript(interaction))


def _transcript(interaction: Interaction) -> tuple[str, ...]:
    """Returns the turns as lines: `>` is what the solution said, and `<` what it was told."""
    lines = [
        f"{'>' if turn.from_solution else '<'} {turn.text.decode(errors='backslashreplace')}"
        for turn in interaction.turns
    ]
    if interaction.left_out:
        lines.insert(len(lines) // 2, f"... {interaction.left_out:,} lines left out ...")
    return tuple(lines)

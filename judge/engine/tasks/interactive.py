"""The kind of task in which the solution talks to an interactor.

The verdict must not depend on which of the two programs happens to end first. So it is the first
of these that applies:

1. The interactor broke down: JE, unless the solution's flood of output caused that.
2. The interactor rejected the solution: WA, whatever the solution did afterwards.
3. The solution broke a limit or crashed.
4. The interactor's verdict or, if the problem has a checker too, the checker's.
"""

import contextlib
import io
from collections.abc import Iterator
from typing import BinaryIO

from judge.checking.protocols import CheckResult, adapter_for
from judge.engine.helper_program import HelperProgram
from judge.engine.tasks.task_type import Execution, TaskType
from judge.model.errors import JudgeError
from judge.model.problem import TestCase
from judge.model.verdict import Verdict
from judge.sandbox.command import Command, Interaction, Outcome
from judge.workspace.text import open_test_file

_TURNS_AT_EACH_END = 8
"""How much of a dialogue a terminal shows. A page shows all that the sandbox has kept."""


class _InteractorVerdict:
    """Reads the interactor's verdict as soon as it has ended, and keeps it."""

    def __init__(self, interactor: HelperProgram) -> None:
        self._interactor = interactor
        self.result: CheckResult | None = None
        """None if the interactor was stopped because the solution had failed."""

    def read(self, outcome: Outcome) -> bool:
        """Takes the interactor's outcome, and says whether the solution may go on running."""
        if outcome.stopped == "request":
            return False
        try:
            self.result = self._interactor.result(outcome)
        except JudgeError as error:
            self.result = CheckResult(Verdict.JE, str(error), unknown=error.cause)
        return not self.is_rejection

    @property
    def is_rejection(self) -> bool:
        """Says whether the interactor gave WA, or broke down."""
        return self.result is not None and self.result.verdict not in (Verdict.AC, Verdict.PA)


class InteractiveTask(TaskType):
    """Runs a solution and an interactor together, each one's output wired to the other's input."""

    has_dialogue = True

    def run(self, test: TestCase, careful: bool, record: bool) -> Execution:
        assert self.problem.task.interactor
        interactor = self.engine.build_helper(self.problem, self.problem.task.interactor)
        verdict = _InteractorVerdict(interactor)
        with self._commands(interactor, test, careful) as commands:
            interaction = self.engine.sandbox.interact(
                *commands, verdict.read, record, alone=self.runs_alone(careful)
            )
        flood = self._flood(interaction, interactor, test, careful)
        outcome = flood or interaction.solution
        result = verdict.result
        if flood or not verdict.is_rejection:
            result = self._solution_failure(outcome, interaction) or self._unless_checked(result)
        if result and result.doubt:
            self.engine.warn(f"{interactor.helper.path.name} {result.doubt}")
        dialogue = _transcript(interaction, is_for_page=self.engine.options.for_pages)
        return Execution(outcome, _take_output(interaction), result, dialogue)

    @contextlib.contextmanager
    def _commands(
        self, interactor: HelperProgram, test: TestCase, careful: bool
    ) -> Iterator[tuple[Command, Command]]:
        """Yields the solution's and the interactor's commands, with the test's files open."""
        with (
            open_test_file(test.input, self.problem) as data,
            open_test_file(test.answer, self.problem) as answer,
        ):
            call = adapter_for(interactor.helper).call(data, answer, None)
            solution = self.command(careful)
            yield solution, interactor.command(call, wait_s=solution.caps.idle_s)

    def _flood(
        self, interaction: Interaction, interactor: HelperProgram, test: TestCase, careful: bool
    ) -> Outcome | None:
        """Returns a run that shows that the solution's output is what made the interactor fail."""
        stopped = interaction.interactor.stopped
        if stopped == "cpu" and interaction.solution.cpu_s > self.limits.time_s:
            return interaction.solution
        was_swamped = stopped in ("memory", "scratch") or (stopped and interaction.backed_up)
        if not was_swamped:
            return None
        # Held up at a full pipe, a flood looks like a long answer to a slow interactor. So the
        # solution is run again, with the judge taking whatever it writes.
        with self._commands(interactor, test, careful) as commands:
            unhindered = self.engine.sandbox.run_buffered(*commands)
        if unhindered is None:
            return None
        broke_a_limit = unhindered.stopped == "output" or unhindered.cpu_s > self.limits.time_s
        return unhindered if broke_a_limit else None

    def _solution_failure(self, outcome: Outcome, interaction: Interaction) -> CheckResult | None:
        failure = self.failure(outcome)
        if failure and outcome.stopped == "idle" and not interaction.backed_up:
            return failure._replace(message=f"{failure.message}; did you flush the output?")
        return failure

    def _unless_checked(self, result: CheckResult | None) -> CheckResult | None:
        """Returns the interactor's verdict, or None if it is AC and a checker has the last word."""
        if self.problem.checking.checker and result and result.verdict is Verdict.AC:
            return None
        return result


def _take_output(interaction: Interaction) -> BinaryIO:
    """Returns the file that a testlib interactor wrote for the checker, and closes its others."""
    files = dict(interaction.interactor.files)
    output = files.pop("output", None) or io.BytesIO()
    interaction.interactor._replace(files=files).close()
    return output


def _transcript(interaction: Interaction, is_for_page: bool) -> tuple[str, ...]:
    """Returns the turns as lines: `>` is what the solution said, and `<` what it was told."""
    lines = []
    for turn in interaction.turns:
        mark = ">" if turn.from_solution else "<"
        lines.append(f"{mark} {turn.text.decode(errors='backslashreplace')}")
    left_out = interaction.left_out
    if not is_for_page and len(lines) > 2 * _TURNS_AT_EACH_END:
        left_out += len(lines) - 2 * _TURNS_AT_EACH_END
        del lines[_TURNS_AT_EACH_END:-_TURNS_AT_EACH_END]
    if left_out:
        lines.insert(len(lines) // 2, f"... {left_out:,} lines left out ...")
    return tuple(lines)

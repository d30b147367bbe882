"""What every kind of task must do."""

from abc import ABC, abstractmethod
from typing import BinaryIO, NamedTuple

from judge.checking.protocols import CheckResult
from judge.engine import limits as limit_rules
from judge.engine.engine import Engine
from judge.languages.program import Program
from judge.model.problem import Problem, TestCase
from judge.sandbox.command import Command, Outcome


class Execution(NamedTuple):
    """A solution's run, before its output is checked."""

    outcome: Outcome
    output: BinaryIO
    """What is to be checked: its standard output, its output file, or what an interactor wrote."""
    result: CheckResult | None
    """The verdict, if it is known without checking the output."""
    dialogue: tuple[str, ...] = ()
    close_to_limit: bool = False

    def close(self) -> None:
        self.outcome.close()
        self.output.close()


class TaskType(ABC):
    """Runs a built solution in the way that its problem calls for."""

    has_dialogue = False
    """Whether a failure is shown by a recorded dialogue, and not by the output."""

    def __init__(self, engine: Engine, problem: Problem, program: Program) -> None:
        self.engine = engine
        self.problem = problem
        self.program = program
        limits = problem.limits_for(program.language.id)
        self.limits = limit_rules.for_sanitizers(limits) if program.sanitized else limits

    @abstractmethod
    def run(self, test: TestCase, careful: bool, record: bool) -> Execution:
        """Runs one test. Raises JudgeError.

        A `careful` run has the machine to itself, and a new interpreter. With `record`, any
        dialogue is kept, which is slower.
        """

    def runs_alone(self, careful: bool) -> bool:
        """Says whether a run is to have the machine to itself."""
        return careful and not self.engine.options.keeps_to_one_worker

    def command(self, careful: bool = False) -> Command:
        """Returns the command that starts the solution under its limits."""
        warm = not (careful or self.engine.options.cold)
        return self.program.command(limit_rules.caps_for(self.limits), warm=warm)

    def failure(self, outcome: Outcome) -> CheckResult | None:
        """Returns what is wrong with the solution's run itself, whatever it printed."""
        return limit_rules.failure(outcome, self.limits, self.program, self.engine.sandbox)

"""Runs a program once on an input, and returns all that it printed. Nothing is compared."""

from dataclasses import dataclass

from judge.engine.engine import Engine
from judge.engine.runner import Runner
from judge.languages.errors import CompileError
from judge.model.errors import JudgeError
from judge.model.problem import Problem
from judge.model.programs import Solution
from judge.model.units import MIB
from judge.model.verdict import Verdict


@dataclass(frozen=True)
class RunResult:
    """What one run of a program did."""

    verdict: Verdict
    """AC if it ended normally, and otherwise CE, RE, TLE, MLE, OLE or JE."""
    stdout: str = ""
    stderr: str = ""
    """After CE, what the compiler said."""
    exit_code: int | None = None
    """Negative for a signal, and None if the program did not run."""
    time_s: float = 0.0
    wall_s: float = 0.0
    memory_mib: float = 0.0
    message: str = ""


def run_once(engine: Engine, problem: Problem, solution: Solution) -> RunResult:
    """Runs a solution on the problem's only test, under its limits. Raises UsageError."""
    [test] = problem.tests
    try:
        program = engine.build(problem, solution)
        with Runner(engine, problem, program).execute(test) as run:
            outcome = run.outcome
            return RunResult(
                run.result.verdict if run.result else Verdict.AC,
                stdout=run.output.read(problem.limits.output_bytes).decode(errors="replace"),
                stderr=program.in_users_terms(outcome.stderr),
                exit_code=outcome.exit_code,
                time_s=outcome.cpu_s,
                wall_s=outcome.wall_s,
                memory_mib=outcome.memory_bytes / MIB,
                message=run.result.message if run.result else "",
            )
    except CompileError as error:
        return RunResult(Verdict.CE, stderr=error.whole, message=str(error))
    except JudgeError as error:
        return RunResult(Verdict.JE, message=str(error))

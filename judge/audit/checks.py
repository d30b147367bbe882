"""Runs a problem's `checks/`: inputs that must be refused, and outputs with known verdicts."""

from functools import partial
from pathlib import PurePosixPath

from judge.audit.findings import CheckFault, FailedCheck
from judge.authoring.validation import InputValidator
from judge.engine.engine import Engine
from judge.engine.output_check import check_output
from judge.model.errors import JudgeError, MachineError
from judge.model.problem import Problem, TestCase
from judge.model.verdict import Verdict
from judge.workspace.checks import FOLDER, Check, checks_in
from judge.workspace.text import open_test_file


def findings(engine: Engine, problem: Problem) -> list[FailedCheck]:
    """Returns the checks that do not hold."""
    outcomes = engine.map(partial(_run, engine, problem), list(checks_in(problem.folder)))
    return [failure for failure in outcomes if failure]


def _failed(check: Check, fault: CheckFault, detail: str = "") -> FailedCheck:
    return FailedCheck(str(PurePosixPath(FOLDER, check.kind, check.name)), fault, detail)


def _run(engine: Engine, problem: Problem, check: Check) -> FailedCheck | None:
    if not check.kind:
        return _failed(check, CheckFault.STRAY_FILE)
    missing = [path.name for path in check.files if not path.is_file()]
    if missing:
        return _failed(check, CheckFault.MISSING_FILES, " and ".join(missing))
    if check.kind == "invalid-input":
        return _run_input_check(engine, problem, check)
    if problem.task.has_dialogue:
        return _failed(check, CheckFault.NEEDS_DIALOGUE)
    return _run_output_check(engine, problem, check)


def _run_input_check(engine: Engine, problem: Problem, check: Check) -> FailedCheck | None:
    # The input takes the check's name, so `small/big` is held to the rules of the subtask `small`.
    [input_path] = check.files
    if InputValidator(engine, problem).validation_error(TestCase(check.name, input_path)):
        return None
    return _failed(check, CheckFault.ACCEPTED)


def _run_output_check(engine: Engine, problem: Problem, check: Check) -> FailedCheck | None:
    input_path, answer_path, output_path = check.files
    try:
        with open_test_file(output_path, problem) as output:
            result, _ = check_output(engine, problem, TestCase("", input_path, answer_path), output)
    except MachineError:  # this says nothing about the checker
        raise
    except JudgeError as error:
        return _failed(check, CheckFault.CHECKER_FAILED, str(error))
    is_accepted = result.verdict is Verdict.AC
    must_be_accepted = check.kind == "right-output"
    if is_accepted and not must_be_accepted:
        return _failed(check, CheckFault.ACCEPTED)
    if must_be_accepted and not is_accepted:
        return _failed(check, CheckFault.REJECTED, result.message)
    return None

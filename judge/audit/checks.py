"""Runs a problem's `checks/`: inputs that must be refused, and outputs with known verdicts."""

from functools import partial

from judge.audit.findings import Finding
from judge.authoring.validation import InputValidator
from judge.engine.engine import Engine
from judge.engine.output_check import check_output
from judge.model.errors import JudgeError, MachineError
from judge.model.problem import Problem, TestCase
from judge.model.verdict import Verdict
from judge.workspace.checks import FOLDER, PARTS, Check, checks_in
from judge.workspace.text import open_test_file


def findings(engine: Engine, problem: Problem) -> list[Finding]:
    checks = list(checks_in(problem.folder))
    faults = zip(checks, engine.map(partial(_fault, engine, problem), checks), strict=True)
    remedy = "Correct the program that decides this, or the check."
    return [
        Finding("check", f"{'/'.join(filter(None, [FOLDER, *check[:2]]))} {fault}", remedy)
        for check, fault in faults
        if fault
    ]


def _fault(engine: Engine, problem: Problem, check: Check) -> str:
    if not check.kind:
        return f"is part of no check; those are .in, .out and .got in {', '.join(PARTS)}"
    if missing := [path.name for path in check.files if not path.is_file()]:
        return f"lacks {' and '.join(missing)}"
    if check.kind == "invalid-input":  # under a subtask's name it is held to that subtask's rules
        test = TestCase(check.name, check.files[0])
        return "" if InputValidator(engine, problem).validation_error(test) else "is accepted"
    if problem.task.has_dialogue:
        return "cannot be tried: a solution's output is only a part of a dialogue"
    data, answer, got = check.files
    try:
        with open_test_file(got, problem) as output:
            result, _ = check_output(engine, problem, TestCase("", data, answer), output)
    except MachineError:  # this says nothing about the checker
        raise
    except JudgeError as error:
        return f"cannot be judged: {error}"
    if (result.verdict is Verdict.AC) == (check.kind == "right-output"):
        return ""
    return "is accepted" if result.verdict is Verdict.AC else f"is rejected: {result.message}"

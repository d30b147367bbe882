"""Writes a problem's input format and validators as the input validators of a Kattis package.

The format runs every validator on every test. A rule for some tests only is therefore switched on
by an argument: `subtask-N` for a subtask's condition, and `validator-N` for a validator.
"""

from pathlib import Path

from judge.engine.engine import Engine
from judge.exchange.files import write_files
from judge.exchange.kattis.writer.format_program import validator_source
from judge.exchange.kattis.writer.programs import legal_name, write_adapted
from judge.exchange.notes import Consequence, Loss, Note
from judge.format.syntax.parser import parse_format
from judge.model.names import matches
from judge.model.problem import Problem, TestCase
from judge.model.programs import NOWHERE, Helper, Source

_ACCEPT_ALL = b'"""No input format was declared, so any input passes."""\n\nraise SystemExit(42)\n'


def _is_for_all_tests(validator: Helper) -> bool:
    return validator.tests == ("*",)


def input_flags(problem: Problem, test: TestCase) -> list[str]:
    """Returns the arguments that hold a test to its subtasks' conditions and its own validators."""
    flags = []
    for number, subtask in enumerate(problem.scoring.subtasks, 1):
        if subtask.condition and matches(test.name, subtask.tests):
            flags.append(f"subtask-{number}")
    for number, validator in enumerate(problem.inputs.validators, 1):
        if not _is_for_all_tests(validator) and matches(test.name, validator.tests):
            flags.append(f"validator-{number}")
    return flags


def write_input_validators(engine: Engine, problem: Problem, folder: Path) -> list[Note]:
    """Writes each validator as a program of its own, and returns the notes on them."""
    for number, validator in enumerate(problem.inputs.validators, 1):
        name = f"{number}-{legal_name(validator.path.stem)}"
        if validator.path.suffix == ".ctd" and _is_for_all_tests(validator):
            write_files(folder, {f"{name}.ctd": validator.path.read_bytes()})
        else:
            flag = None if _is_for_all_tests(validator) else f"validator-{number}"
            write_adapted(folder / name, engine, problem, {"validator": validator}, only_with=flag)
    if problem.inputs.format or not problem.inputs.validators:
        return _write_format_validator(problem, folder)
    return []


def write_joined_input_validator(engine: Engine, problem: Problem, folder: Path) -> list[Note]:
    """Writes all validators as one program, since DOMjudge refuses a package with several."""
    notes: list[Note] = []
    if any(input_flags(problem, test) for test in problem.tests):
        feature = (
            "DOMjudge does not apply the validators and conditions of single tests or subtasks"
        )
        notes.append(Loss(feature, Consequence.INPUTS_NOT_VALIDATED))
    helpers = [helper for helper in problem.inputs.validators if _is_for_all_tests(helper)]
    if not helpers:
        return notes + _write_format_validator(problem, folder)
    source = _format_validator(problem)
    if source:
        helpers.append(Helper(NOWHERE / "format.py", "kattis", source=Source(source, "python")))
    roles = {f"validator{number}": helper for number, helper in enumerate(helpers, 1)}
    write_adapted(folder / "validators", engine, problem, roles, only_with=None)
    return notes


def _write_format_validator(problem: Problem, folder: Path) -> list[Note]:
    """Writes the input format's validator or, since a package needs one, one that accepts all."""
    source = _format_validator(problem)
    if source:
        write_files(folder, {"format.py": source.encode()})
        return []
    write_files(folder, {"any_input.py": _ACCEPT_ALL})
    feature = "the input validator accepts anything: the spec has no 'input:'"
    return [Loss(feature, Consequence.INPUTS_NOT_VALIDATED)]


def _format_validator(problem: Problem) -> str | None:
    """Returns a Python program that checks the input format and the subtasks' conditions."""
    source = problem.inputs.format
    if not source:
        return None
    narrowed = {
        f"subtask-{number}": parse_format(source, subtask.condition)
        for number, subtask in enumerate(problem.scoring.subtasks, 1)
        if subtask.condition
    }
    return validator_source(parse_format(source), narrowed)

"""A problem's checking and its validators as a Kattis package holds them, and their arguments."""

import hashlib
import re
from dataclasses import replace
from pathlib import Path

from judge.engine.engine import Engine
from judge.exchange.kattis.writer.format_program import validator_source
from judge.exchange.kattis.writer.programs import (
    PROGRAMS,
    legal_name,
    write_adapted,
    write_files,
    write_program,
)
from judge.exchange.notes import (
    Consequence,
    Loss,
    Note,
    UnrepresentableError,
)
from judge.format.syntax.parser import parse_format
from judge.model.checking import Comparison
from judge.model.names import matches
from judge.model.problem import Problem, TestCase
from judge.model.programs import NOWHERE, Helper, Source
from judge.workspace.text import read_test_file

_BUILT_BY_THE_FORMAT = (".py", ".c", ".cc", ".cpp")
"""A validator in any other language needs `build` and `run` scripts."""
_GIVES_POINTS = rb"quitp|_pc\b|partially correct|[\"']points|score(_multiplier)?\.txt"
_ACCEPT_ALL = b'"""No input format was declared, so any input passes."""\n\nraise SystemExit(42)\n'


def _default_flags(comparison: Comparison) -> list[str]:
    mode, ignore_case, tolerance = comparison
    flags = []
    if not ignore_case:
        flags.append("case_sensitive")
    if mode == "exact":
        flags.append("space_change_sensitive")
    for kind, value in zip(("absolute", "relative"), tolerance or (), strict=False):
        flags += (f"float_{kind}_tolerance", repr(value))
    return flags


def _helpers(problem: Problem) -> dict[str, Helper]:
    roles = {"interactor": problem.task.interactor, "checker": problem.checking.checker}
    mode, ignore_case, tolerance = problem.checking.comparison
    args = (mode, str(ignore_case), *map(repr, tolerance or ()))
    own = {role: helper for role, helper in roles.items() if helper}
    return own or {"checker": Helper(PROGRAMS / "compare_lines.py", args=args)}


class Checking:
    """The default validator where that will do, and otherwise a program in the package."""

    def __init__(self, problem: Problem, has_arguments: bool) -> None:
        """`has_arguments` says whether the judge can give each test arguments of its own."""
        self._problem = problem
        self._has_arguments = has_arguments
        self._of_test = {test.name: problem.for_test(test.name) for test in problem.tests}
        self._variants = list(dict.fromkeys(map(self._variant, problem.tests)))
        modes = {each.checking.comparison.mode for each in self._of_test.values()}
        tolerances = (each.checking.comparison.tolerance for each in self._of_test.values())
        modes |= {"numbers" for each in tolerances if each and each.exact_integers}
        is_uniform = len(self._variants) == 1
        self.is_custom = bool(problem.judging_programs) or not (
            modes <= {"tokens", "exact"} and (is_uniform or has_arguments)
        )

    def _variant(self, test: TestCase) -> tuple[tuple[tuple[str, ...], float], ...]:
        helpers = _helpers(self._of_test[test.name]).values()
        return tuple((each.args, each.full_points) for each in helpers)

    def flags(self, test: TestCase) -> list[str]:
        if not self.is_custom:
            return _default_flags(self._of_test[test.name].checking.comparison)
        if len(self._variants) == 1:
            return []
        return [f"variant={self._variants.index(self._variant(test))}"]

    def flags_for_checks(self) -> list[str]:
        """Returns the arguments for the cases that test the output validator."""
        return [] if self.is_custom else _default_flags(self._problem.checking.comparison)

    def may_give_points(self, engine: Engine) -> bool:
        """Says whether the checker or the interactor looks able to give part of a test's points."""
        for helper in self._problem.judging_programs:
            sources, _ = engine.read_helper(self._problem, helper)
            if helper.protocol == "cms" or re.search(_GIVES_POINTS, sources.files[sources.main]):
                return True
        return False

    def write(self, engine: Engine, folder: Path, is_scored: bool, is_legacy: bool) -> None:
        """Writes the program into a folder of validators or, unless legacy, as that folder."""
        problem, helpers = self._problem, _helpers(self._problem)
        first = next(iter(helpers.values()))
        sources, _ = engine.read_helper(problem, first)
        has_args = len(self._variants) > 1 or self._variants[0][0][0]
        # Of several files, DOMjudge would build whichever it meets first.
        is_simple = len(sources.files) == 1 and sources.main.endswith(_BUILT_BY_THE_FORMAT)
        needs_adapter = is_scored or has_args or self.may_give_points(engine)
        if first.protocol == "kattis" and is_simple and not needs_adapter:
            write_program(folder, first.path.name, sources)
            return
        if is_legacy:
            folder /= legal_name(first.path.stem)
        by_input = self._variants_by_input()
        write_adapted(folder, engine, problem, helpers, variants=self._variants, by_input=by_input)

    def _variants_by_input(self) -> dict[str, int]:
        """Returns the variant for each input's hash, for a judge that cannot pass it on."""
        problem = self._problem
        if self._has_arguments or len(self._variants) == 1:
            return {}
        if problem.task.passes > 1:
            feature = "'overrides' in a multi-pass problem, except with --format 2025-09"
            raise UnrepresentableError(feature, problem.location.spec_path)
        by_input: dict[str, int] = {}
        for test in problem.tests:
            digest = hashlib.sha256(read_test_file(test.input, problem)).hexdigest()
            variant = self._variants.index(self._variant(test))
            if by_input.setdefault(digest, variant) != variant:
                feature = f"the test {test.name}, which repeats an input under other 'overrides'"
                raise UnrepresentableError(feature, problem.location.spec_path)
        return by_input


def input_flags(problem: Problem, test: TestCase) -> list[str]:
    """Returns the arguments that hold a test to its subtasks' conditions and its own validators."""
    subtasks, validators = (
        enumerate(problem.scoring.subtasks, 1),
        enumerate(problem.inputs.validators, 1),
    )
    flags = [f"subtask-{n}" for n, s in subtasks if s.condition and matches(test.name, s.tests)]
    scoped = ((n, each) for n, each in validators if each.tests != ("*",))
    return flags + [f"validator-{n}" for n, each in scoped if matches(test.name, each.tests)]


def write_input_validators(engine: Engine, problem: Problem, folder: Path) -> list[Note]:
    """Writes each validator as a program of its own, and returns what the user should know."""
    if source := _format_validator(problem):
        write_files(folder, {"format.py": source.encode()})
    for number, helper in enumerate(problem.inputs.validators, 1):
        name, flag = f"{number}-{legal_name(helper.path.stem)}", f"validator-{number}"
        if helper.path.suffix == ".ctd" and helper.tests == ("*",):
            write_files(folder, {f"{name}.ctd": helper.path.read_bytes()})
        else:
            only_with = flag if helper.tests != ("*",) else None
            write_adapted(
                folder / name, engine, problem, {"validator": helper}, only_with=only_with
            )
    if source or problem.inputs.validators:
        return []
    write_files(folder, {"any_input.py": _ACCEPT_ALL})
    feature = "the input validator accepts anything: the spec has no 'input:'"
    return [Loss(feature, Consequence.INPUTS_NOT_VALIDATED)]


def write_joined_input_validator(engine: Engine, problem: Problem, folder: Path) -> list[Note]:
    """Writes all validators as one program, since DOMjudge refuses a package with several."""
    notes: list[Note] = []
    if any(input_flags(problem, test) for test in problem.tests):
        feature = (
            "DOMjudge does not apply the validators and conditions of single tests or subtasks"
        )
        notes.append(Loss(feature, Consequence.INPUTS_NOT_VALIDATED))
    helpers = [each for each in problem.inputs.validators if each.tests == ("*",)]
    if not helpers:
        return notes + write_input_validators(
            engine, replace(problem, inputs=problem.inputs._replace(validators=())), folder
        )
    if source := _format_validator(problem):
        helpers.append(Helper(NOWHERE / "format.py", "kattis", source=Source(source, "python")))
    roles = {f"validator{number}": helper for number, helper in enumerate(helpers, 1)}
    write_adapted(folder / "validators", engine, problem, roles, only_with=None)
    return notes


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

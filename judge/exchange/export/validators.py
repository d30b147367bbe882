"""A problem's checking and its validators as a Kattis package holds them, and their arguments."""

import hashlib
from pathlib import Path

from judge.engine.engine import Engine
from judge.exchange.export.format_program import validator_source
from judge.exchange.export.programs import (
    PROGRAMS,
    legal_name,
    scripts,
    write_adapted,
    write_files,
    write_program,
)
from judge.format.parser import parse_format
from judge.model.names import matches
from judge.model.problem import Comparison, Helper, Problem, TestCase
from judge.workspace.text import read_test_file

_ACCEPT_ALL = b'"""No input format was declared, so any input passes."""\n\nraise SystemExit(42)\n'


def _default_flags(comparison: Comparison) -> list[str]:
    mode, ignore_case, tolerance = comparison
    flags = ["case_sensitive"] * (not ignore_case) + ["space_change_sensitive"] * (mode == "exact")
    for kind, value in zip(("absolute", "relative"), tolerance or (), strict=False):
        flags += (f"float_{kind}_tolerance", repr(value))
    return flags


def _helpers(problem: Problem) -> dict[str, Helper]:
    roles = {"interactor": problem.interactor, "checker": problem.checker}
    mode, ignore_case, tolerance = problem.comparison
    args = (mode, str(ignore_case), *map(repr, tolerance or ()))
    own = {role: helper for role, helper in roles.items() if helper}
    return own or {"checker": Helper(PROGRAMS / "compare_lines.py", args=args)}


class Checking:
    """The default validator where that will do, and otherwise a program in the package."""

    def __init__(self, problem: Problem, has_arguments: bool) -> None:
        """`has_arguments` says whether the judge can give each test arguments of its own."""
        self._problem = problem
        self._of_test = {test.name: problem.for_test(test.name) for test in problem.tests}
        self._variants = list(dict.fromkeys(map(self._variant, problem.tests)))
        modes = {each.comparison.mode for each in self._of_test.values()}
        tolerances = (each.comparison.tolerance for each in self._of_test.values())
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
            return _default_flags(self._of_test[test.name].comparison)
        return [f"variant={self._variants.index(self._variant(test))}"] * (len(self._variants) > 1)

    def write(self, engine: Engine, folder: Path, is_scored: bool, is_legacy: bool) -> None:
        """Writes the program into a folder of validators or, unless legacy, as that folder."""
        problem, helpers = self._problem, _helpers(self._problem)
        first = next(iter(helpers.values()))
        sources, _ = engine.read_helper(problem, first)
        has_args = len(self._variants) > 1 or self._variants[0][0][0]
        # Of several files, DOMjudge would build whichever it meets first.
        if first.protocol == "kattis" and len(sources.files) == 1 and not (is_scored or has_args):
            write_program(folder, first.path.name, sources)
            return
        by_input = {
            hashlib.sha256(read_test_file(test.input, problem)).hexdigest(): number
            for test in (problem.tests if len(self._variants) > 1 else ())
            if (number := self._variants.index(self._variant(test)))
        }
        name = legal_name(first.path.stem)
        if not is_legacy:  # the format starts this folder, and problemtools the one within it
            write_files(folder, scripts(f"{name}/"))
        write_adapted(
            folder / name, engine, problem, helpers, variants=self._variants, by_input=by_input
        )


def input_flags(problem: Problem, test: TestCase) -> list[str]:
    """Returns the arguments that hold a test to its subtasks' conditions and its own validators."""
    subtasks, validators = enumerate(problem.subtasks, 1), enumerate(problem.validators, 1)
    flags = [f"subtask-{n}" for n, s in subtasks if s.condition and matches(test.name, s.tests)]
    scoped = ((n, each) for n, each in validators if each.tests != ("*",))
    return flags + [f"validator-{n}" for n, each in scoped if matches(test.name, each.tests)]


def write_input_validators(engine: Engine, problem: Problem, folder: Path) -> bool:
    """Returns False if there are none, so that it wrote one which accepts anything."""
    if source := problem.input_format:
        narrowed = {
            f"subtask-{number}": parse_format(source, each.condition)
            for number, each in enumerate(problem.subtasks, 1)
            if each.condition
        }
        write_files(
            folder, {"format.py": validator_source(parse_format(source), narrowed).encode()}
        )
    for number, helper in enumerate(problem.validators, 1):
        name, flag = f"{number}-{legal_name(helper.path.stem)}", f"validator-{number}"
        if helper.path.suffix == ".ctd" and helper.tests == ("*",):
            write_files(folder, {f"{name}.ctd": helper.path.read_bytes()})
        else:
            only_with = flag if helper.tests != ("*",) else None
            write_adapted(
                folder / name, engine, problem, {"validator": helper}, only_with=only_with
            )
    if not (source or problem.validators):
        write_files(folder, {"any_input.py": _ACCEPT_ALL})
    return bool(source or problem.validators)

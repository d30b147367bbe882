"""Writes a problem's way of checking outputs as the output validator of a Kattis package.

The format's default validator is used where its flags can say everything. Otherwise the package
gets the problem's checker and interactor or, for a built-in comparison, `compare_lines.py`.

Under `overrides`, tests differ in the programs' arguments and full points. Each combination that
occurs is a variant, and the argument `variant=N` tells the adapter which one a test has.
"""

import hashlib
import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from judge.engine.engine import Engine
from judge.exchange.kattis.writer.dialect import Dialect
from judge.exchange.kattis.writer.programs import PROGRAMS, legal_name, write_adapted, write_program
from judge.exchange.notes import UnrepresentableError
from judge.languages.sources import Sources
from judge.model.checking import Comparison
from judge.model.problem import Problem, TestCase
from judge.model.programs import Helper
from judge.workspace.text import read_test_file

_BUILT_BY_THE_FORMAT = (".py", ".c", ".cc", ".cpp")
"""A validator in any other language needs `build` and `run` scripts."""
_GIVES_POINTS = rb"quitp|_pc\b|partially correct|[\"']points|score(_multiplier)?\.txt"
"""What the source of a program has in it if it gives points, in testlib's way or in Kattis's."""


class _HelperOptions(NamedTuple):
    """What an override can change about a checker or an interactor."""

    args: tuple[str, ...]
    full_points: float


_Variant = tuple[_HelperOptions, ...]
"""The options of each of the problem's judging programs."""


def _fits_default_validator(comparison: Comparison) -> bool:
    if comparison.tolerance and comparison.tolerance.exact_integers:
        return False
    return comparison.mode in ("tokens", "exact")


def _default_flags(comparison: Comparison) -> list[str]:
    """Returns the flags with which the format's default validator compares in this way."""
    flags = []
    if not comparison.ignore_case:
        flags.append("case_sensitive")
    if comparison.mode == "exact":
        flags.append("space_change_sensitive")
    if comparison.tolerance:
        flags += ["float_absolute_tolerance", repr(comparison.tolerance.absolute)]
        flags += ["float_relative_tolerance", repr(comparison.tolerance.relative)]
    return flags


def _helpers_by_role(problem: Problem) -> dict[str, Helper]:
    """Returns the programs that judge an output, in the order in which they run."""
    helpers = {}
    if problem.task.interactor:
        helpers["interactor"] = problem.task.interactor
    if problem.checking.checker:
        helpers["checker"] = problem.checking.checker
    return helpers or {"checker": _comparing_checker(problem.checking.comparison)}


def _comparing_checker(comparison: Comparison) -> Helper:
    """Returns a stand-alone checker that compares as the judge does."""
    args = [comparison.mode, str(comparison.ignore_case)]
    tolerance = comparison.tolerance
    if tolerance:
        args += [repr(tolerance.absolute), repr(tolerance.relative), str(tolerance.exact_integers)]
    return Helper(PROGRAMS / "compare_lines.py", args=tuple(args))


def _mentions_points(sources: Sources) -> bool:
    """Searches a program's own files, but not the libraries, which always mention points."""
    libraries = ["testlib.h"]
    if "adapter.json" in sources.files:  # the program was exported, and then imported again
        libraries.append("adapter.py")
    return any(
        re.search(_GIVES_POINTS, content)
        for name, content in sources.files.items()
        if not name.endswith(tuple(libraries))
    )


def _variant_of(problem: Problem) -> _Variant:
    helpers = _helpers_by_role(problem).values()
    return tuple(_HelperOptions(helper.args, helper.full_points) for helper in helpers)


class OutputValidator:
    """The output validator that a package needs, and its arguments for each test."""

    def __init__(self, engine: Engine, problem: Problem, dialect: Dialect) -> None:
        self._engine = engine
        self._problem = problem
        self._dialect = dialect
        self._for_test = {test.name: problem.for_test(test.name) for test in problem.tests}
        self._variants = list(dict.fromkeys(map(_variant_of, self._for_test.values())))
        self.is_custom = not self._default_will_do()
        """Whether the package holds a program, in place of the format's default validator."""

    @property
    def _has_variants(self) -> bool:
        return len(self._variants) > 1

    def _default_will_do(self) -> bool:
        if self._problem.judging_programs:
            return False
        if self._has_variants and self._dialect is Dialect.DOMJUDGE:
            return False  # DOMjudge gives every test the same flags
        comparisons = [problem.checking.comparison for problem in self._for_test.values()]
        return all(_fits_default_validator(comparison) for comparison in comparisons)

    def _variant_number(self, test: TestCase) -> int:
        return self._variants.index(_variant_of(self._for_test[test.name]))

    def flags(self, test: TestCase) -> list[str]:
        """Returns its arguments for a test, without those about scores."""
        if not self.is_custom:
            return _default_flags(self._for_test[test.name].checking.comparison)
        if self._has_variants:
            return [f"variant={self._variant_number(test)}"]
        return []

    @cached_property
    def common_flags(self) -> tuple[str, ...]:
        """Returns the arguments of the tests if all have the same, and otherwise none."""
        distinct = {tuple(self.flags(test)) for test in self._problem.tests}
        return distinct.pop() if len(distinct) == 1 else ()

    def flags_for_checks(self) -> list[str]:
        """Returns its arguments for the cases that test the output validator itself."""
        return [] if self.is_custom else _default_flags(self._problem.checking.comparison)

    def may_give_points(self) -> bool:
        """Says whether the checker or the interactor looks able to give part of a test's points."""
        for helper in self._problem.judging_programs:
            sources, _ = self._engine.read_helper(self._problem, helper)
            if helper.protocol == "cms" or _mentions_points(sources):
                return True
        return False

    def write(self, package: Path, *, is_scored: bool) -> None:
        """Writes the program, if the package needs one."""
        if not self.is_custom:
            return
        is_legacy = self._dialect.has_legacy_layout
        folder = package / ("output_validators" if is_legacy else "output_validator")
        helpers = _helpers_by_role(self._problem)
        first = next(iter(helpers.values()))
        if not is_scored and self._works_as_it_is(first):
            sources, _ = self._engine.read_helper(self._problem, first)
            write_program(folder, first.path.name, sources)
            return
        if is_legacy:
            folder /= legal_name(first.path.stem)
        settings = {"variants": self._variants, "by_input": self._variants_by_input()}
        write_adapted(folder, self._engine, self._problem, helpers, **settings)

    def _works_as_it_is(self, helper: Helper) -> bool:
        """Says whether the first judging program can be the validator, without the adapter."""
        sources, _ = self._engine.read_helper(self._problem, helper)
        # Of several files, DOMjudge would build whichever it meets first.
        is_simple = len(sources.files) == 1 and sources.main.endswith(_BUILT_BY_THE_FORMAT)
        if helper.protocol != "kattis" or not is_simple or self._has_variants:
            return False
        only_variant = self._variants[0]
        return not only_variant[0].args and not self.may_give_points()

    def _variants_by_input(self) -> dict[str, int]:
        """Returns the variant for each input's hash, since DOMjudge cannot pass `variant=N`."""
        problem = self._problem
        if self._dialect is not Dialect.DOMJUDGE or not self._has_variants:
            return {}
        if problem.task.is_multi_pass:
            feature = "'overrides' in a multi-pass problem, except with --format 2025-09"
            raise UnrepresentableError(feature, problem.location.spec_path)
        by_input: dict[str, int] = {}
        for test in problem.tests:
            digest = hashlib.sha256(read_test_file(test.input, problem)).hexdigest()
            variant = self._variant_number(test)
            if by_input.setdefault(digest, variant) != variant:
                feature = f"the test {test.name}, which repeats an input under other 'overrides'"
                raise UnrepresentableError(feature, problem.location.spec_path)
        return by_input

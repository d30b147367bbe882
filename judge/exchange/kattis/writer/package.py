"""Writes one problem as an ICPC/Kattis package, part by part."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from judge.authoring.generated_tests import refresh
from judge.authoring.validation import InputValidator
from judge.engine.engine import Engine
from judge.engine.judging import judge_all
from judge.exchange.files import write_files, write_yaml
from judge.exchange.kattis.writer import extras, spec, validators
from judge.exchange.kattis.writer.data import DataWriter, LegacyDataWriter, ModernDataWriter
from judge.exchange.kattis.writer.dialect import Dialect
from judge.exchange.kattis.writer.groups import PlannedGroup, pass_fail_groups, scored_groups
from judge.exchange.kattis.writer.includes import write_includes
from judge.exchange.kattis.writer.output_validator import OutputValidator
from judge.exchange.kattis.writer.statements import StatementWriter
from judge.exchange.kattis.writer.submissions import SubmissionWriter
from judge.exchange.notes import Consequence, Loss, Note, UnrepresentableError
from judge.model.errors import JudgeError
from judge.model.events import Stage
from judge.model.job import Job
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.workspace import checks

_EXPORTABLE_MODES = ("tokens", "lines", "unordered-lines", "exact")
"""The comparisons that the default validator or `compare_lines.py` can make."""
_DATA_WRITERS: dict[Dialect, type[DataWriter]] = {
    Dialect.LEGACY: LegacyDataWriter,
    Dialect.MODERN: ModernDataWriter,
    Dialect.DOMJUDGE: DataWriter,
}


def write_kattis(dialect: Dialect, engine: Engine, problem: Problem, folder: Path) -> list[Note]:
    """Writes the package into an empty folder, and returns what the user should know of it."""
    _refuse_the_unrepresentable(problem, dialect)
    return _PackageBuilder(engine, problem, folder, dialect).write()


def _refuse_the_unrepresentable(problem: Problem, dialect: Dialect) -> None:
    spec_path = problem.location.spec_path
    if problem.task.uses_named_files:
        raise UnrepresentableError("named input or output files", spec_path)
    if problem.task.function:
        raise UnrepresentableError("'function:'", spec_path)
    if any(problem.is_unchecked(test) for test in problem.tests):
        raise UnrepresentableError("an input without an answer", problem.tests_folder)
    if problem.task.is_multi_pass and dialect is Dialect.LEGACY:
        feature = "a multi-pass problem, except with --format 2025-09 or domjudge"
        raise UnrepresentableError(feature, spec_path)
    for test in problem.tests:
        comparison = problem.for_test(test.name).checking.comparison
        if comparison.mode not in _EXPORTABLE_MODES:
            raise UnrepresentableError(f"'compare: {comparison.mode}'", spec_path)
        if comparison.extract:
            raise UnrepresentableError("'extract:'", spec_path)
    if problem.task.supplied and dialect is Dialect.DOMJUDGE:
        raise UnrepresentableError("supplied files, which DOMjudge does not read", spec_path)


def _has_partial_scores(problem: Problem, results: Sequence[SolutionResult]) -> bool:
    """Says whether the spec or a result shows that a test can earn part of its points."""
    if any(helper.full_points not in (0, 1) for helper in problem.judging_programs):
        return True
    return any(test.verdict is Verdict.PA for result in results for test in result.tests)


def _domjudge_ini(title: str, time_s: float) -> bytes:
    # These characters have a meaning within the quotes of an INI file.
    plain_title = title.replace('"', "'").replace("\\", "").replace("$", "")
    name = " ".join(plain_title.split())
    return f'name = "{name}"\ntimelimit = {time_s:g}\n'.encode()


class _PackageBuilder:
    """Writes the parts of a package, and collects the keys of its `problem.yaml` and the notes."""

    def __init__(self, engine: Engine, problem: Problem, folder: Path, dialect: Dialect) -> None:
        self._engine = engine
        self._problem = problem
        self._folder = folder
        self._dialect = dialect
        self._validator = OutputValidator(engine, problem, dialect)
        self._spec: dict[str, Any] = {}
        self._notes: list[Note] = []

    def write(self) -> list[Note]:
        refresh(self._engine, self._problem)
        self._note_invalid_tests()
        results = self._judge_solutions()
        groups = self._plan_groups(results)
        self._write_description()
        self._write_tests(groups)
        self._write_input_validators()
        self._write_checks()
        self._write_solutions(results, groups)
        self._write_limits(results)
        write_yaml(self._folder / "problem.yaml", self._spec)
        self._note_what_has_no_place()
        return self._notes

    def _lose(self, feature: str, consequence: Consequence) -> None:
        self._notes.append(Loss(feature, consequence))

    def _note_invalid_tests(self) -> None:
        for name, reason in InputValidator(self._engine, self._problem).invalid_stored_tests():
            self._lose(f"the test {name} is invalid: {reason}", Consequence.PACKAGE_MAY_BE_REFUSED)

    def _judge_solutions(self) -> list[SolutionResult]:
        problem = self._problem
        jobs = [
            Job(problem, solution, problem.expectation_of(solution.name))
            for solution in problem.solutions
        ]
        self._engine.emit(Stage("judging", len(jobs) * len(problem.tests), counts_tests=True))
        results = list(judge_all(self._engine, jobs))
        for result in results:
            if result.verdict is Verdict.JE:
                raise JudgeError(result.message)
        return results

    def _plan_groups(self, results: Sequence[SolutionResult]) -> list[PlannedGroup]:
        """Decides whether the package has scores, and returns its groups."""
        problem = self._problem
        has_partial_scores = _has_partial_scores(problem, results)
        if has_partial_scores or problem.scoring.subtasks or problem.scoring.method != "min":
            if self._dialect is not Dialect.DOMJUDGE:
                return scored_groups(problem, has_partial_scores=has_partial_scores)
            self._lose("the package for DOMjudge holds no points", Consequence.ALL_OR_NOTHING)
        elif self._validator.may_give_points():
            feature = "no solution earns partial points, and the spec has no 'scoring:' for them"
            self._lose(feature, Consequence.ALL_OR_NOTHING)
        return pass_fail_groups(problem)

    def _write_description(self) -> None:
        """Writes the statements, the credits and the attachments."""
        problem = self._problem
        statements = StatementWriter(problem, self._folder, self._dialect)
        self._notes += statements.write()
        credits, notes = spec.credit_keys(problem, self._dialect)
        self._spec |= spec.name_keys(statements.titles, self._dialect) | credits
        self._notes += notes
        self._notes += extras.write_attachments(problem, self._folder / "attachments")
        if self._dialect is Dialect.DOMJUDGE:
            ini = _domjudge_ini(spec.main_title(statements.titles), problem.limits.time_s)
            write_files(self._folder, {"domjudge-problem.ini": ini})
            self._notes += statements.write_for_domjudge(self._engine)

    def _write_tests(self, groups: Sequence[PlannedGroup]) -> None:
        """Writes the tests, their dialogues, and the output validator."""
        problem = self._problem
        is_scored = any(group.subtask for group in groups)
        self._validator.write(self._folder, is_scored=is_scored)
        if self._dialect.has_legacy_layout:
            self._spec |= spec.legacy_type_keys(problem, self._validator, is_scored=is_scored)
        else:
            self._spec |= spec.modern_type_keys(problem, is_scored=is_scored)
        writer_class = _DATA_WRITERS[self._dialect]
        data = writer_class(problem, self._validator, self._folder / "data", is_scored=is_scored)
        data.write(groups)
        self._notes += extras.write_dialogues(
            self._engine, problem, self._folder, data.paths, self._dialect
        )

    def _write_input_validators(self) -> None:
        folder = self._folder / "input_validators"
        if self._dialect is Dialect.DOMJUDGE:
            notes = validators.write_joined_input_validator(self._engine, self._problem, folder)
        else:
            notes = validators.write_input_validators(self._engine, self._problem, folder)
        self._notes += notes

    def _write_checks(self) -> None:
        if self._dialect.has_legacy_layout:  # its `data/` has no room for them
            self._notes += extras.write_checks(self._problem, self._folder / checks.FOLDER)
            return
        self._notes += extras.write_checks(self._problem, self._folder / "data")
        keys = {"output_validator_args": self._validator.flags_for_checks()}
        for folder in self._folder.glob("data/*valid_output"):
            write_yaml(folder / "test_group.yaml", keys)

    def _write_solutions(
        self, results: Sequence[SolutionResult], groups: Sequence[PlannedGroup]
    ) -> None:
        """Writes the supplied files, and then the solutions, which must avoid their names."""
        supplied = self._problem.task.supplied
        if supplied:
            folder = self._folder / "include"
            self._notes += write_includes(supplied, self._engine.languages, folder)
        submissions = SubmissionWriter(self._engine, self._problem, self._folder, self._dialect)
        self._notes += submissions.write(results, groups)

    def _write_limits(self, results: Sequence[SolutionResult]) -> None:
        self._spec["limits"] = spec.limit_keys(self._problem, results, self._dialect)
        if self._dialect.has_legacy_layout:  # whose problem.yaml cannot state a time limit
            (self._folder / ".timelimit").write_text(f"{self._problem.limits.time_s:g}\n")

    def _note_what_has_no_place(self) -> None:
        problem = self._problem
        if problem.language_limits:
            feature = "language_limits are left out: the format has one limit for all"
            self._lose(feature, Consequence.SOLUTION_MAY_FAIL)
        if problem.inputs.generator or problem.inputs.generated:
            feature = "the package holds generated tests, but no generator"
            self._lose(feature, Consequence.TESTS_NOT_REGENERATED)
        if self._engine.settings.includes:
            feature = "of the libraries under 'include:', only what stored solutions use is copied"
            self._lose(feature, Consequence.SOLUTION_MAY_FAIL)

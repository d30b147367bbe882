"""Writes one problem as an ICPC/Kattis package: legacy, 2025-09, or as DOMjudge takes it."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from judge.authoring.generated_tests import refresh
from judge.authoring.statement.markdown import statements_of
from judge.authoring.statement.page import page
from judge.authoring.statement.pdf import as_pdf
from judge.authoring.validation import InputValidator
from judge.engine.engine import Engine
from judge.engine.judging import judge_all
from judge.exchange.kattis.writer import description
from judge.exchange.kattis.writer.data import DataWriter, Group, groups_of, write_yaml
from judge.exchange.kattis.writer.includes import write_includes
from judge.exchange.kattis.writer.programs import write_files
from judge.exchange.kattis.writer.submissions import SubmissionWriter
from judge.exchange.kattis.writer.validators import (
    Checking,
    write_input_validators,
    write_joined_input_validator,
)
from judge.exchange.notes import (
    Consequence,
    Loss,
    Note,
    UnrepresentableError,
)
from judge.model.errors import JudgeError, ToolchainMissingError
from judge.model.events import Stage
from judge.model.job import Job
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.units import MIB
from judge.model.verdict import Verdict
from judge.workspace import checks

_USUAL_VALIDATION_TIME_S = 60


class KattisPackage:
    def __init__(self, engine: Engine, problem: Problem, folder: Path, format: str) -> None:
        self._engine = engine
        self._problem = problem
        self._folder = folder
        self._format = format
        self._is_domjudge = format == "domjudge"
        self._is_legacy = format != "2025-09"
        self._checking = Checking(problem, has_arguments=not self._is_domjudge)
        self._spec: dict[str, Any] = {}
        self._notes: list[Note] = []

    def write(self) -> list[Note]:
        """Returns what the user should know."""
        engine, problem, folder = self._engine, self._problem, self._folder
        self._refuse_the_unrepresentable()
        results = self._judge()
        is_partial = any(each.full_points not in (0, 1) for each in problem.judging_programs)
        is_partial |= any(test.verdict is Verdict.PA for each in results for test in each.tests)
        is_scored = is_partial or bool(problem.scoring.subtasks) or problem.scoring.method != "min"
        if is_scored and self._is_domjudge:
            self._lose("the package for DOMjudge holds no points", Consequence.ALL_OR_NOTHING)
            is_scored = False
        elif not is_scored and self._checking.may_give_points(engine):
            feature = "no solution earns partial points, and the spec has no 'scoring:' for them"
            self._lose(feature, Consequence.ALL_OR_NOTHING)
        groups = groups_of(problem, is_scored, is_partial)
        self._write_description()
        self._write_tests(groups, is_scored)
        self._write_input_validators()
        self._write_checks()
        if problem.task.supplied:
            write_includes(problem.task.supplied, engine.languages, folder / "include", self._notes)
        SubmissionWriter(engine, problem, folder, self._format, self._notes).write(results, groups)
        self._write_limits(results)
        write_yaml(folder / "problem.yaml", self._spec)
        self._note_what_has_no_place()
        return self._notes

    def _lose(self, feature: str, consequence: Consequence) -> None:
        self._notes.append(Loss(feature, consequence))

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

    def _refuse_the_unrepresentable(self) -> None:
        problem = self._problem
        if problem.task.input_file or problem.task.output_file:
            raise UnrepresentableError("named input or output files", problem.location.spec_path)
        if any(map(problem.is_unchecked, problem.tests)):
            raise UnrepresentableError("an input without an answer", problem.tests_folder)
        if problem.task.passes > 1 and self._is_legacy and not self._is_domjudge:
            what = "a multi-pass problem, except with --format 2025-09 or domjudge"
            raise UnrepresentableError(what, problem.location.spec_path)
        modes = {problem.for_test(each.name).checking.comparison.mode for each in problem.tests}
        for mode in modes - {"tokens", "lines", "unordered-lines", "exact"}:
            raise UnrepresentableError(f"'compare: {mode}'", problem.location.spec_path)
        if problem.task.supplied and self._is_domjudge:
            raise UnrepresentableError(
                "supplied files, which DOMjudge does not read", problem.location.spec_path
            )

    def _judge(self) -> list[SolutionResult]:
        engine, problem = self._engine, self._problem
        refresh(engine, problem)
        for name, invalid in InputValidator(engine, problem).invalid_stored_tests():
            self._lose(f"the test {name} is invalid: {invalid}", Consequence.PACKAGE_MAY_BE_REFUSED)
        jobs = [Job(problem, each, problem.expectation_of(each.name)) for each in problem.solutions]
        engine.emit(Stage("judging", len(jobs) * len(problem.tests), counts_tests=True))
        results = list(judge_all(engine, jobs))
        if broken := next((each for each in results if each.verdict is Verdict.JE), None):
            raise JudgeError(broken.message)
        return results

    def _write_description(self) -> None:
        problem, folder, is_legacy = self._problem, self._folder, self._is_legacy
        statement = folder / ("problem_statement" if is_legacy else "statement")
        titles = description.write_statements(problem, statement, is_legacy, self._notes)
        title = titles.get("en") or next(iter(titles.values()))
        self._spec["problem_format_version"] = None if is_legacy else "2025-09"
        self._spec["name"] = title if is_legacy or list(titles) == ["en"] else titles
        self._spec |= description.about_keys(problem, is_legacy, self._notes)
        description.write_attachments(problem, folder / "attachments", self._notes)
        if self._is_domjudge:
            name = " ".join(title.replace('"', "'").replace("\\", "").replace("$", "").split())
            settings = f'name = "{name}"\ntimelimit = {problem.limits.time_s:g}\n'
            write_files(
                folder, {"domjudge-problem.ini": settings.encode()} | self._shown_statement()
            )

    def _shown_statement(self) -> dict[str, bytes]:
        """Returns the one file that DOMjudge shows to teams."""
        if not statements_of(self._problem):
            pdfs = sorted((self._folder / "problem_statement").glob("problem*.pdf"))
            if not pdfs:
                feature = "the statement is LaTeX, and DOMjudge needs a problem.pdf in the package"
                self._lose(feature, Consequence.NOT_SHOWN)
            return {"problem.pdf": pdfs[0].read_bytes()} if pdfs else {}
        content = page(self._engine, [self._problem], None)
        try:
            return {"problem.pdf": as_pdf(content)}
        except ToolchainMissingError:
            return {"problem.html": content}

    def _write_tests(self, groups: Sequence[Group], is_scored: bool) -> None:
        engine, problem, checking = self._engine, self._problem, self._checking
        if checking.is_custom:
            folder = self._folder / ("output_validators" if self._is_legacy else "output_validator")
            checking.write(engine, folder, is_scored, self._is_legacy)
        data = DataWriter(problem, checking, self._folder / "data", is_scored)
        if self._is_legacy:
            common_flags, *others = {tuple(checking.flags(test)) for test in problem.tests}
            if others:
                common_flags = ()
            self._spec["validator_flags"] = " ".join(common_flags)
            self._spec |= self._legacy_type(is_scored)
            if self._is_domjudge:
                data.write_plain(groups)
            else:
                data.write_legacy(groups, common_flags)
        else:
            self._spec["type"] = self._modern_type(is_scored)
            data.write_modern(groups)
        self._notes += description.write_dialogues(
            engine, problem, self._folder, data.paths, self._is_legacy
        )

    def _modern_type(self, is_scored: bool) -> list[str]:
        kinds = ["scoring" if is_scored else "pass-fail"]
        if self._problem.task.interactor:
            kinds.append("interactive")
        if self._problem.task.passes > 1:
            kinds.append("multi-pass")
        return kinds

    def _legacy_type(self, is_scored: bool) -> dict[str, Any]:
        """Returns the keys that say what kind of problem this is."""
        keys: dict[str, Any] = {}
        validation = ["custom"]
        if self._problem.task.interactor:
            validation.append("interactive")
        if self._problem.task.passes > 1 and self._problem.task.interactor:
            # DOMjudge reads one kind from `validation`, and any others from a text under `type`.
            keys["type"] = "pass-fail multi-pass"
        elif self._problem.task.passes > 1:
            validation.append("multi-pass")
        if is_scored:
            validation.append("score")
            keys |= {"type": "scoring", "grading": {"show_test_data_groups": True}}
        if self._checking.is_custom:
            keys["validation"] = " ".join(validation)
        return keys

    def _write_input_validators(self) -> None:
        write = write_joined_input_validator if self._is_domjudge else write_input_validators
        self._notes += write(self._engine, self._problem, self._folder / "input_validators")

    def _write_checks(self) -> None:
        if self._is_legacy:  # its `data/` has no room for them
            description.write_checks(self._problem, self._folder / checks.FOLDER, self._notes)
            return
        description.write_checks(self._problem, self._folder / "data", self._notes)
        arguments = {"output_validator_args": self._checking.flags_for_checks()}
        for folder in self._folder.glob("data/*valid_output"):
            write_yaml(folder / "test_group.yaml", arguments)

    def _write_limits(self, results: Sequence[SolutionResult]) -> None:
        problem = self._problem
        time_s, memory, output = problem.limits
        limits: dict[str, Any] = {
            "memory": math.ceil(memory / MIB),
            "output": math.ceil(output / MIB),
        }
        self._spec["limits"] = limits
        if problem.task.passes > 1:
            limits["validation_passes"] = problem.task.passes
        validation_s = max((each.time_s for each in problem.judging_programs), default=0)
        if validation_s > _USUAL_VALIDATION_TIME_S:
            limits["validation_time"] = math.ceil(validation_s)
        if self._is_legacy:
            limits |= _legacy_timing(time_s, results)
            (self._folder / ".timelimit").write_text(f"{time_s:g}\n")
        else:
            limits |= _modern_timing(time_s, results)


def _legacy_timing(time_s: float, results: Sequence[SolutionResult]) -> dict[str, Any]:
    """Returns the keys that keep the limit which the format derives near to ours."""
    slowest = max((each.slowest_s for each in results if each.verdict is Verdict.AC), default=0)
    if 5 * slowest > time_s:
        return {"time_multiplier": max(1, int(time_s / slowest))}
    return {}


def _modern_timing(time_s: float, results: Sequence[SolutionResult]) -> dict[str, Any]:
    """Returns the time limit, and waives the safety margins that the solutions may not keep."""
    keys: dict[str, Any] = {"time_limit": time_s}
    if time_s % 1:
        keys["time_resolution"] = time_s
    multipliers = {}
    for result in results:
        if any(test.verdict is Verdict.TLE for test in result.tests):
            multipliers["time_limit_to_tle"] = 1.0  # it was stopped, so its time is unknown
        elif 2 * result.slowest_s > time_s:
            multipliers["ac_to_time_limit"] = 1.0
    if multipliers:
        keys["time_multipliers"] = multipliers
    return keys

"""Writes one problem as an ICPC/Kattis package: legacy, 2025-09, or as DOMjudge takes it."""

import math
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge.authoring.generated_tests import refresh
from judge.authoring.statement.markdown import statements_of
from judge.authoring.statement.page import page
from judge.authoring.statement.pdf import as_pdf
from judge.authoring.validation import InputValidator
from judge.engine.engine import Engine
from judge.engine.judging import judge_all
from judge.exchange.draft import unrepresentable
from judge.exchange.export import description
from judge.exchange.export.data import DataWriter, Group, groups_of, write_yaml
from judge.exchange.export.programs import write_files, write_program
from judge.exchange.export.validators import Checking, write_input_validators
from judge.exchange.kattis_programs import LANGUAGE_FOLDERS
from judge.model.errors import JudgeError, ToolchainMissingError
from judge.model.events import Stage
from judge.model.job import Job
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.units import MIB
from judge.model.verdict import Verdict

_FOLDERS = {
    Verdict.AC: "accepted",
    Verdict.WA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RE: "run_time_error",
    Verdict.MLE: "run_time_error",
}


class KattisPackage:
    def __init__(self, engine: Engine, problem: Problem, folder: Path, format: str) -> None:
        self._engine = engine
        self._problem = problem
        self._folder = folder
        self._is_domjudge, self._is_legacy = format == "domjudge", format != "2025-09"
        self._spec: dict[str, Any] = {}
        self._notes: list[str] = []

    def write(self) -> list[str]:
        """Returns what the user should know."""
        engine, problem, folder = self._engine, self._problem, self._folder
        self._refuse_the_unrepresentable()
        results = self._judge()
        is_partial = any(each.full_points not in (0, 1) for each in problem.judging_programs)
        is_partial |= any(test.verdict is Verdict.PA for each in results for test in each.tests)
        is_scored = is_partial or bool(problem.subtasks) or problem.scoring != "min"
        if is_scored and self._is_domjudge:
            self._notes.append("DOMjudge gives no points: a solution must pass every test")
            is_scored = False
        groups = groups_of(problem, is_scored, is_partial)
        self._write_description()
        self._write_tests(groups, is_scored)
        if not write_input_validators(engine, problem, folder / "input_validators"):
            self._notes.append("the input validator accepts anything: the spec has no 'input:'")
        self._write_submissions(results, groups, is_scored)
        self._write_limits(results)
        write_yaml(folder / "problem.yaml", self._spec)
        return self._notes

    def _refuse_the_unrepresentable(self) -> None:
        problem = self._problem
        if problem.input_file or problem.output_file:
            raise unrepresentable("named input or output files", problem.spec_path)
        if any(map(problem.is_unchecked, problem.tests)):
            raise unrepresentable("an input without an answer", problem.tests_folder)
        if problem.passes > 1 and self._is_legacy and not self._is_domjudge:
            what = "a multi-pass problem, except with --format 2025-09 or domjudge"
            raise unrepresentable(what, problem.spec_path)
        modes = {problem.for_test(each.name).comparison.mode for each in problem.tests}
        for mode in modes - {"tokens", "lines", "unordered-lines", "exact"}:
            raise unrepresentable(f"'compare: {mode}'", problem.spec_path)
        if problem.supplied and self._is_domjudge:
            raise unrepresentable("supplied files, which DOMjudge does not read", problem.spec_path)
        if problem.language_limits:
            self._notes.append("language_limits are left out: the format has one limit for all")

    def _judge(self) -> list[SolutionResult]:
        engine, problem = self._engine, self._problem
        refresh(engine, problem)
        for name, invalid in InputValidator(engine, problem).invalid_stored_tests():
            self._notes.append(f"the test {name} is invalid: {invalid}")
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
        description.write_extras(problem, folder, is_legacy, self._notes)
        for each in problem.supplied.iterdir() if problem.supplied else ():
            if each.is_dir():
                shutil.copytree(
                    each, folder / "include" / LANGUAGE_FOLDERS.get(each.name, each.name)
                )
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
                self._notes.append("DOMjudge shows no LaTeX: add problem.pdf to the package")
            return {"problem.pdf": pdfs[0].read_bytes()} if pdfs else {}
        content = page(self._engine, [self._problem], None)
        try:
            return {"problem.pdf": as_pdf(content)}
        except ToolchainMissingError:
            return {"problem.html": content}

    def _write_tests(self, groups: Sequence[Group], is_scored: bool) -> None:
        engine, problem, spec = self._engine, self._problem, self._spec
        checking = Checking(problem, has_arguments=not self._is_domjudge)
        if checking.is_custom:
            folder = self._folder / ("output_validators" if self._is_legacy else "output_validator")
            checking.write(engine, folder, is_scored, self._is_legacy)
        data = DataWriter(problem, checking, self._folder / "data", is_scored)
        kinds = ["interactive"] * bool(problem.interactor) + ["multi-pass"] * (problem.passes > 1)
        common, *others = {tuple(checking.flags(test)) for test in problem.tests}
        common = () if others else common
        if not self._is_legacy:
            spec["type"] = ["scoring" if is_scored else "pass-fail", *kinds]
            data.write_modern(groups)
        else:
            spec["validator_flags"] = " ".join(common)
            spec["validation"] = " ".join(
                ["custom", *kinds, *["score"] * is_scored] * checking.is_custom
            )
            spec |= (
                {"type": "scoring", "grading": {"show_test_data_groups": True}} if is_scored else {}
            )
            if self._is_domjudge:
                data.write_plain(groups)
            else:
                data.write_legacy(groups, common)
        description.write_dialogues(engine, problem, self._folder / "data/sample", data.paths)

    def _write_submissions(
        self, results: Sequence[SolutionResult], groups: Sequence[Group], is_scored: bool
    ) -> None:
        problem, submissions = self._problem, self._folder / "submissions"
        promises = {}
        for solution, result in zip(problem.solutions, results, strict=True):
            folder = _submission_folder(result, groups) if result.ok and result.tests else None
            if result.verdict is Verdict.SKIP and result.language:
                expected = problem.expectation_of(solution.name).verdicts
                folder = _FOLDERS.get(expected[0]) if len(expected) == 1 else None
            if not self._is_legacy and result.ok and result.verdict.failed and result.tests:
                kinds = {_FOLDERS.get(t.verdict) for t in result.tests if t.verdict.failed}
                is_clear = folder == "partially_accepted" or kinds == {folder}
                folder = folder if is_clear else "rejected"
            if folder is None:
                why = "has no folder in the format" if result.ok else "is not the expected one"
                self._notes.append(
                    f"{solution.name} is left out: its verdict, {result.verdict}, {why}"
                )
                continue
            sources = self._engine.read(replace(problem, supplied=None), solution)
            name = write_program(submissions / folder, solution.name, sources)
            promise = {"score": round(result.score, 4)} if is_scored and result.tests else {}
            promise |= {"model_solution": True} if solution == problem.reference else {}
            promises[f"{folder}/{name}"] = promise
        if not self._is_legacy:
            write_yaml(submissions / "submissions.yaml", promises)
        if not (submissions / "accepted").exists():
            self._notes.append("there is no accepted solution, and verifyproblem will want one")

    def _write_limits(self, results: Sequence[SolutionResult]) -> None:
        time_s, memory, output = self._problem.limits
        limits: dict[str, float] = {
            "memory": math.ceil(memory / MIB),
            "output": math.ceil(output / MIB),
        }
        limits |= {"validation_passes": self._problem.passes} if self._problem.passes > 1 else {}
        self._spec["limits"] = limits
        if not self._is_legacy:
            limits |= {"time_limit": time_s} | ({"time_resolution": time_s} if time_s % 1 else {})
            return
        # The format derives the time limit from the accepted solutions; keep that near to ours.
        slowest = max((r.slowest_s for r in results if r.verdict is Verdict.AC), default=0)
        if 5 * slowest > time_s:
            limits["time_multiplier"] = max(1, int(time_s / slowest))
        (self._folder / ".timelimit").write_text(f"{time_s:g}\n")


def _submission_folder(result: SolutionResult, groups: Sequence[Group]) -> str | None:
    """Returns the folder in which the package's own grading will put a submission."""
    verdicts = {test.name: test.verdict for test in result.tests}
    scored = [group for group in groups if group.subtask]
    if scored and result.verdict is not Verdict.AC:
        passing = (Verdict.AC, Verdict.PA)
        if result.score > 0 or any(
            all(verdicts[t.name] in passing for t in (*g.gate, *g.tests)) for g in scored
        ):
            return "partially_accepted" if result.score < result.max_score else None
    in_order = (verdicts[test.name] for g in scored or groups for test in (*g.gate, *g.tests))
    return _FOLDERS.get(next((each for each in in_order if each.failed), result.verdict))

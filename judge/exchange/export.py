"""Writes a problem as a legacy ICPC/Kattis package."""

import math
import os
import shutil
import uuid
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from judge.authoring.generated_tests import refresh
from judge.authoring.validation import InputValidator
from judge.engine.engine import Engine
from judge.engine.judging import judge_all
from judge.engine.scoring import Groups
from judge.exchange import latex
from judge.exchange.draft import unrepresentable
from judge.exchange.export_programs import (
    PROGRAMS,
    legal_name,
    write_adapted,
    write_files,
    write_program,
)
from judge.exchange.format_program import validator_source
from judge.exchange.kattis_programs import LANGUAGE_FOLDERS
from judge.files import draft_beside
from judge.format.parser import parse_format
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Stage
from judge.model.job import Job
from judge.model.problem import Helper, Problem, Solution, Subtask, TestCase
from judge.model.results import SolutionResult
from judge.model.units import MIB
from judge.model.verdict import Verdict
from judge.workspace import text, yaml_files

_FOLDERS = {
    Verdict.AC: "accepted",
    Verdict.WA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RE: "run_time_error",
    Verdict.MLE: "run_time_error",
}
_ACCEPT_ALL = b'"""No input format was declared, so any input passes."""\n\nraise SystemExit(42)\n'


class _Group(NamedTuple):
    folder: str
    tests: list[TestCase]
    subtask: Subtask | None = None


class _Exporter:
    def __init__(self, engine: Engine, problem: Problem, folder: Path) -> None:
        self._engine = engine
        self._problem = problem
        self._folder = folder
        self._spec: dict[str, Any] = {"name": problem.title or problem.id}
        self._spec["uuid"] = str(uuid.uuid5(uuid.NAMESPACE_URL, f"{problem.source}#{problem.id}"))
        self.notes: list[str] = []

    def run(self) -> None:
        engine, problem = self._engine, self._problem
        if problem.input_file or problem.output_file:
            raise unrepresentable("named input or output files", problem.spec_path)
        if any(map(problem.is_unchecked, problem.tests)):
            raise unrepresentable("an input without an answer", problem.tests_folder)
        if problem.overrides:
            raise unrepresentable("'overrides' in the spec", problem.spec_path)
        if problem.language_limits:
            self.notes.append("language_limits are left out: the format has one limit for all")
        refresh(engine, problem)
        for name, invalid in InputValidator(engine, problem).invalid_stored_tests():
            self.notes.append(f"the test {name} is invalid: {invalid}")
        jobs = [Job(problem, each, problem.expectation_of(each.name)) for each in problem.solutions]
        engine.emit(Stage("judging", len(jobs) * len(problem.tests), counts_tests=True))
        results = list(judge_all(engine, jobs))
        if broken := next((each for each in results if each.verdict is Verdict.JE), None):
            raise JudgeError(broken.message)
        partial = self._gives_partial_points() or any(
            test.verdict is Verdict.PA for result in results for test in result.tests
        )
        scored = partial or bool(problem.subtasks) or problem.scoring != "min"
        groups = self._groups(scored)
        self._write_checker(scored)
        self._write_data(groups, scored)
        self._write_input_validators()
        for solution, result in zip(problem.solutions, results, strict=True):
            self._write_submission(solution, result, groups)
        self._write_description(results)

    def _groups(self, scored: bool) -> list[_Group]:
        tests = self._problem.tests
        samples = [test for test in tests if test.is_sample]
        others = [test for test in tests if not test.is_sample] or samples
        if not scored:
            return [_Group("sample", samples), _Group("secret", others)]
        plan = Groups(self._problem, tests)
        groups = [_Group("sample", samples)]
        for number, subtask in enumerate(plan.subtasks, 1):
            # The format has no requirements, but a group can hold the tests of those it requires.
            counted = {subtask.name, *plan.requirements[subtask.name]}
            if subtask.requires and (subtask.scoring != "min" or self._gives_partial_points()):
                what = f"'{subtask.name}', which both requires others and gives partial points"
                raise unrepresentable(what, self._problem.spec_path)
            own = [
                t
                for t, of in zip(tests, plan.of_test, strict=True)
                if counted & {s.name for s in of}
            ]
            groups.append(
                _Group(f"secret/{number:02}-{legal_name(subtask.name or 'all')}", own, subtask)
            )
        strays = [t for t, of in zip(tests, plan.of_test, strict=True) if not (of or t.is_sample)]
        return groups + [_Group("secret/no-points", strays, Subtask("", 0, ()))] * bool(strays)

    def _gives_partial_points(self) -> bool:
        return any(helper.full_points not in (0, 1) for helper in self._problem.judging_programs)

    def _write_checker(self, scored: bool) -> None:
        problem = self._problem
        mode, ignore_case, tolerance = problem.comparison
        roles = {"interactor": problem.interactor, "checker": problem.checker}
        helpers = {role: helper for role, helper in roles.items() if helper}
        if not helpers and mode in ("tokens", "exact"):
            flags = ["case_sensitive"] * (not ignore_case) + ["space_change_sensitive"] * (
                mode == "exact"
            )
            for kind, value in tolerance._asdict().items() if tolerance else ():
                flags.append(f"float_{kind}_tolerance {value!r}")
            self._spec["validator_flags"] = " ".join(flags)
            return
        if not helpers:
            args = (mode, str(ignore_case), *map(repr, tolerance or ()))
            helpers = {"checker": Helper(PROGRAMS / "compare_lines.py", args=args)}
        words = ["custom", "interactive" * bool(problem.interactor), "score" * scored]
        self._spec["validation"] = " ".join(filter(None, words))
        first = next(iter(helpers.values()))
        folder = self._folder / "output_validators"
        sources, _ = self._engine.read_helper(problem, first)
        # Of several files, DOMjudge would build whichever it meets first.
        if first.protocol == "kattis" and len(sources.files) == 1 and not (scored or first.args):
            write_program(folder, first.path.name, sources)
        else:
            write_adapted(folder / legal_name(first.path.stem), self._engine, problem, helpers)

    def _write_data(self, groups: Sequence[_Group], scored: bool) -> None:
        problem = self._problem
        data = self._folder / "data"
        numbers = {test.name: number for number, test in enumerate(problem.tests, 1)}
        written: dict[str, Path] = {}
        for group in groups:
            for test in group.tests:
                # Numbered, since the format orders tests as text.
                name = f"{numbers[test.name]:0{len(str(len(numbers)))}}-{legal_name(test.name)}"
                path = data / group.folder / name.replace(".", "_")
                path.parent.mkdir(parents=True, exist_ok=True)
                first = written.setdefault(test.name, path)
                for extension, source in ((".in", test.input), (".ans", test.answer)):
                    target = path.with_suffix(extension)
                    if first != path:
                        target.symlink_to(
                            os.path.relpath(first.with_suffix(extension), path.parent)
                        )
                        continue
                    with (
                        text.open_test_file(source, problem) as file,
                        target.open("wb") as copy,
                    ):
                        shutil.copyfileobj(file, copy)
            if scored and group.tests:
                self._write_yaml(data / group.folder / "testdata.yaml", self._group_settings(group))
        if scored:
            self._spec["type"] = "scoring"
            self._spec["grading"] = {"show_test_data_groups": True}
            # Shares are rounded, and may add up to a hair above the whole.
            summed = any(group.subtask and group.subtask.scoring != "min" for group in groups)
            whole = {
                "on_reject": "continue",
                "range": f"0 {problem.max_score + 1e-4 * summed:.10g}",
            }
            self._write_yaml(data / "testdata.yaml", {**whole, "grader_flags": "ignore_sample"})
            flags = "first_error accept_if_any_accepted"
            self._write_yaml(data / "secret/testdata.yaml", {**whole, "grader_flags": flags})

    def _group_settings(self, group: _Group) -> dict[str, object]:
        subtask = group.subtask or Subtask("", 0, ())
        each = subtask.points / (1 if subtask.scoring == "min" else len(group.tests))
        settings: dict[str, object] = {
            "on_reject": "continue" if subtask.scoring == "sum" else "break",
            "accept_score": each,
            "grader_flags": "first_error "
            + ("min" if subtask.scoring == "min" else "accept_if_any_accepted"),
        }
        if "score" in self._spec.get("validation", ""):
            settings["output_validator_flags"] = repr(each)
        return settings

    def _write_input_validators(self) -> None:
        problem = self._problem
        folder = self._folder / "input_validators"
        if problem.input_format:
            source = validator_source(parse_format(problem.input_format))
            write_files(folder, {"format.py": source.encode()})
        for number, helper in enumerate(problem.validators, 1):
            if helper.tests == ("*",):
                name = f"{number}-{legal_name(helper.path.stem)}"
                write_adapted(folder / name, self._engine, problem, {"validator": helper})
            else:
                self.notes.append(f"{helper.path.name} is left out where it is for some tests only")
        if not folder.exists():
            write_files(folder, {"any_input.py": _ACCEPT_ALL})
            self.notes.append("the input validator accepts anything: the spec has no 'input:'")

    def _write_submission(
        self, solution: Solution, result: SolutionResult, groups: Sequence[_Group]
    ) -> None:
        folder = _submission_folder(result, groups) if result.ok and result.tests else None
        if result.verdict is Verdict.SKIP and result.language:
            expected = self._problem.expectation_of(solution.name).verdicts
            folder = _FOLDERS.get(expected[0]) if len(expected) == 1 else None
        if folder is None:
            why = "has no folder in the format" if result.ok else "is not the expected one"
            self.notes.append(f"{solution.name} is left out: its verdict, {result.verdict}, {why}")
            return
        alone = replace(self._problem, supplied=None)
        sources = self._engine.read(alone, solution)
        write_program(self._folder / "submissions" / folder, solution.name, sources)

    def _write_description(self, results: Sequence[SolutionResult]) -> None:
        problem = self._problem
        if not (self._folder / "submissions/accepted").exists():
            self.notes.append("there is no accepted solution, and verifyproblem will want one")
        time_s, memory, output = problem.limits
        limits = {"memory": math.ceil(memory / MIB), "output": math.ceil(output / MIB)}
        # The format derives the time limit from the accepted solutions; keep that near to ours.
        slowest = max((r.slowest_s for r in results if r.verdict is Verdict.AC), default=0)
        if 5 * slowest > time_s:
            limits["time_multiplier"] = max(1, int(time_s / slowest))
        self._spec |= {"source": problem.source, "limits": limits}
        self._write_yaml(self._folder / "problem.yaml", {k: v for k, v in self._spec.items() if v})
        (self._folder / ".timelimit").write_text(f"{time_s:g}\n")

        beside = problem.spec_path.parent if problem.spec_path else problem.tests_folder
        statement = self._folder / "problem_statement"
        if (beside / "statement.md").is_file() or not list(beside.glob("statement/problem*.tex")):
            path = beside / "statement.md"
            markdown = (
                text.clean(path.read_bytes()).decode(errors="replace") if path.is_file() else ""
            )
            tex = latex.statement(self._spec["name"], markdown)
            write_files(statement, {"problem.en.tex": tex.encode()})
        else:
            shutil.copytree(beside / "statement", statement)
        for folder in problem.supplied.iterdir() if problem.supplied else ():
            if folder.is_dir():
                name = LANGUAGE_FOLDERS.get(folder.name, folder.name)
                shutil.copytree(folder, self._folder / "include" / name)

    def _write_yaml(self, path: Path, settings: dict[str, Any]) -> None:
        path.write_text(yaml_files.dump(settings), "utf-8")


def _submission_folder(result: SolutionResult, groups: Sequence[_Group]) -> str | None:
    """Returns the folder in which the package's own grading will put a submission."""
    verdicts = {test.name: test.verdict for test in result.tests}
    scored = [group for group in groups if group.subtask]
    if scored and result.verdict is not Verdict.AC:
        passing = (Verdict.AC, Verdict.PA)
        if result.score > 0 or any(
            all(verdicts[t.name] in passing for t in g.tests) for g in scored
        ):
            return "partially_accepted" if result.score < result.max_score else None
    in_order = (verdicts[test.name] for group in scored or groups for test in group.tests)
    return _FOLDERS.get(next((each for each in in_order if each.failed), result.verdict))


def export_problem(engine: Engine, problem: Problem, target: Path) -> list[str]:
    """Writes the whole package or nothing, and returns what the user should know."""
    target = Path(os.path.abspath(target))
    if os.path.lexists(target) and not (target.is_dir() and not any(target.iterdir())):
        raise UsageError("exists already", "Give a new folder; nothing is overwritten.", target)
    problem.chosen_tests()
    draft = draft_beside(target)
    draft.mkdir(parents=True)
    try:
        exporter = _Exporter(engine, problem, draft)
        exporter.run()
        draft.rename(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    if not (target.name.isascii() and target.name.isalnum() and target.name == target.name.lower()):
        exporter.notes.append(
            "Kattis wants the folder's name in lower-case letters and digits only"
        )
    return exporter.notes

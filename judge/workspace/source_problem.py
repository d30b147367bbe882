"""Loads the problem that a source file answers: one of a workspace, or the tests near the file."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from judge import files
from judge.model.problem import Location, Problem
from judge.model.programs import Solution
from judge.workspace import workspace
from judge.workspace.nearby import Neighbourhood, is_version_of
from judge.workspace.store import same_input
from judge.workspace.workspace import SPEC, Reading


def load(
    source: Path, start: Path, reading: Reading, is_source: Callable[[str], object]
) -> Problem:
    """Returns the problem of a source. `is_source` tells other sources by their names."""
    given, source = source, Path(os.path.abspath(start / source))
    if files.leftovers(source.parent):
        with files.locked(source.parent):
            files.recover(source.parent)
    around = Neighbourhood(source, is_source)
    places = list(around.places()) if reading.with_tests else []
    stores = around.editor_files_for(places)
    roots = [workspace.find_root(each) for each in (source.parent, start)]
    for root in dict.fromkeys(filter(None, roots)):
        has_own = any(place.is_own for place in places)
        if name := _problem_id(source, root) or (not has_own and _problem_of_version(source, root)):
            problem = workspace.load(name, root, reading)
            if places and not (problem.tests or (root / "problems" / name / SPEC).exists()):
                continue  # someone's own folder that happens to be called `problems`
            problem = replace(
                problem, test_files=problem.test_files._replace(origin=f"testcases/{name}/")
            )
            passed_over = [place for place in places if place.is_own]
            break
    else:
        place, *passed_over = places or [around.for_new_tests()]
        base = Problem(
            source.stem, place.folder, location=Location(workspace=roots[1] or start, owner=given)
        )
        base = replace(
            base, test_files=base.test_files._replace(prefix=place.prefix, origin=place.origin)
        )
        folder = place.folder if (place.folder / SPEC).exists() else source.parent
        defaults = {key: value for each in stores for key, value in each.spec.items()}
        problem = workspace.read_problem(base, folder, reading, None, place.found(), defaults)
        problem = replace(problem, solutions=(Solution.of(given),))
    warnings = [*problem.warnings]
    warnings += around.warnings(passed_over, partial(same_input, problem))
    if written := _written_by_hand(source, problem):
        warnings.append(f"the answer is {written.name}, which a run by hand writes too")
    if not problem.checking.checker:
        warnings += (warning for each in stores for warning in each.warnings)
    return replace(problem, warnings=tuple(warnings))


def _written_by_hand(source: Path, problem: Problem) -> Path | None:
    """Returns an answer that may well be the program's own output."""
    usual = [source.with_name("output.txt"), source.with_suffix(".out")]
    for test in problem.tests:
        if test.answer == source.parent / (problem.task.output_file or ""):
            return source.parent / (problem.task.output_file or "")
        is_only = len(problem.tests) == 1 and isinstance(test.answer, Path)
        for path in (each for each in usual if is_only and each == test.answer):
            if path.stat().st_mtime_ns > source.stat().st_mtime_ns:
                return path
    return None


def _problem_id(source: Path, root: Path) -> str | None:
    ids = workspace.problem_ids(root)
    holders = (each.name for each in source.parents if each.parent == root / "solutions")
    alike = (each for each in ids if each.casefold() == source.stem.casefold())
    return next((name for name in (*holders, source.stem, *alike) if name in ids), None)


def _problem_of_version(source: Path, root: Path) -> str | None:
    """Returns the problem `a` for a second version such as `a_brute.py`."""
    fitting = (each for each in workspace.problem_ids(root) if is_version_of(each, source.stem))
    return max(fitting, key=len, default=None)

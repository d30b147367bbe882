"""Loads the problem that a source file answers: one of a workspace, or the tests near the file."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from judge import files
from judge.model.problem import Location, Problem, TestFiles
from judge.model.programs import Solution
from judge.workspace import workspace
from judge.workspace.editors import EditorFile
from judge.workspace.nearby import NearbyTests, Neighbourhood, is_version_of
from judge.workspace.store import same_input
from judge.workspace.workspace import SPEC, Reading


def load(
    source: Path, start: Path, reading: Reading, is_source: Callable[[str], object]
) -> Problem:
    """Returns the problem of a source, whose path may be relative to `start`.

    `is_source` tells the other sources beside it by their names.
    """
    path = Path(os.path.abspath(start / source))
    if files.leftovers(path.parent):
        with files.locked(path.parent):
            files.recover(path.parent)
    neighbourhood = Neighbourhood(path, is_source)
    places = neighbourhood.places() if reading.with_tests else []
    editor_files = neighbourhood.editor_files_for(places)

    problem = _from_workspace(path, start, reading, places)
    if problem:
        passed_over = [place for place in places if place.is_own]
    else:
        chosen, *passed_over = places or [neighbourhood.for_new_tests()]
        location = Location(workspace=workspace.find_root(start) or start, owner=source)
        problem = _from_nearby(path, chosen, location, reading, editor_files)
        problem = replace(problem, solutions=(Solution.of(source),))

    warnings = [
        *problem.warnings,
        *neighbourhood.warnings(passed_over, partial(same_input, problem)),
        *_doubts(path, problem, editor_files),
    ]
    return replace(problem, warnings=tuple(warnings))


def _from_workspace(
    source: Path, start: Path, reading: Reading, places: list[NearbyTests]
) -> Problem | None:
    """Returns the source's problem from the workspace around it or around `start`, if any."""
    roots = [workspace.find_root(source.parent), workspace.find_root(start)]
    has_own_tests = any(place.is_own for place in places)
    for root in dict.fromkeys(roots):
        if root is None:
            continue
        name = _problem_id(source, root)
        if not name and not has_own_tests:
            name = _problem_of_version(source, root)
        if not name:
            continue
        problem = workspace.load(name, root, reading)
        # With neither tests nor a spec, it may be any folder that happens to be called `problems`.
        if problem.tests or (root / "problems" / name / SPEC).exists() or not places:
            test_files = problem.test_files._replace(origin=f"testcases/{name}/")
            return replace(problem, test_files=test_files)
    return None


def _from_nearby(
    source: Path,
    place: NearbyTests,
    location: Location,
    reading: Reading,
    editor_files: list[EditorFile],
) -> Problem:
    """Returns the problem with these tests, and any spec among them or beside the source."""
    test_files = TestFiles(prefix=place.prefix, origin=place.origin)
    base = Problem(source.stem, place.folder, test_files=test_files, location=location)
    spec_folder = place.folder if (place.folder / SPEC).exists() else source.parent
    defaults = {key: value for file in editor_files for key, value in file.spec.items()}
    return workspace.read_problem(
        base, spec_folder, reading, found=place.found(), defaults=defaults
    )


def _doubts(source: Path, problem: Problem, editor_files: list[EditorFile]) -> list[str]:
    """Returns warnings about answers and checkers that may not be what the user thinks."""
    warnings = []
    answer = _answer_from_a_run(source, problem)
    if answer:
        warnings.append(f"the answer is {answer.name}, which a run by hand writes too")
    if not problem.checking.checker:
        for file in editor_files:
            warnings += file.warnings
    return warnings


def _answer_from_a_run(source: Path, problem: Problem) -> Path | None:
    """Returns an answer that may well be the program's own output.

    That is the problem's named output file, or a sole answer that has a usual name for an output
    and is newer than the source.
    """
    answers = [test.answer for test in problem.tests]
    if problem.task.output_file and source.parent / problem.task.output_file in answers:
        return source.parent / problem.task.output_file
    for path in (source.with_name("output.txt"), source.with_suffix(".out")):
        if answers == [path] and path.stat().st_mtime_ns > source.stat().st_mtime_ns:
            return path
    return None


def _problem_id(source: Path, root: Path) -> str | None:
    """Returns the problem under whose solutions the source lies, or else the one of its name."""
    ids = workspace.problem_ids(root)
    for folder in source.parents:
        if folder.parent == root / "solutions" and folder.name in ids:
            return folder.name
    if source.stem in ids:
        return source.stem
    for name in ids:
        if name.casefold() == source.stem.casefold():
            return name
    return None


def _problem_of_version(source: Path, root: Path) -> str | None:
    """Returns the problem `a` for a second version such as `a_brute.py`."""
    fitting = [name for name in workspace.problem_ids(root) if is_version_of(name, source.stem)]
    return max(fitting, key=len, default=None)

"""Finds a workspace, and loads its problems."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from judge import files
from judge.model.errors import UsageError, suggest
from judge.model.names import is_clutter, matches, natural_key, order_of_test
from judge.model.problem import Location, Problem, TestCase
from judge.model.programs import Solution
from judge.model.text import shorten
from judge.workspace import generated, nodes
from judge.workspace.discovery import Found, find_tests
from judge.workspace.spec import read_spec
from judge.workspace.warnings import IMPORT_IT, package_kind, warnings_about

PARTS = ("problems", "solutions", "testcases")
SPEC = "problem.yaml"
_NOT_SOLUTIONS = (".md", ".txt", ".h", ".hh", ".hpp", ".in", ".out", ".o", ".class", ".exe", "")


def find_root(start: Path) -> Path | None:
    """Returns the nearest folder, upwards, that holds `problems/`.

    A problem that a killed judge was moving in there is finished first.
    """
    start = Path(os.path.abspath(start))
    root = next((each for each in (start, *start.parents) if (each / "problems").is_dir()), None)
    if files.leftovers(root or start):
        with files.locked(root or start):
            files.recover(root or start)
    return root or (start if (start / "problems").is_dir() else None)


def problem_ids(root: Path) -> list[str]:
    folders = (each for each in (root / "problems").iterdir() if each.is_dir())
    return sorted((each.name for each in folders if not is_clutter(each.name)), key=natural_key)


class Reading(NamedTuple):
    """How a problem is to be read."""

    languages: Collection[str]
    encoding: str | None = None
    changes: Mapping[str, object] = MappingProxyType({})
    """Keys that replace those of the spec."""
    unfinished: bool = False
    """Whether a subtask may still lack tests."""
    with_tests: bool = True
    unanswered: bool = False
    """Whether an input may still lack its answer."""


def load(name: str, start: Path, reading: Reading) -> Problem:
    """Returns the problem with this id or, failing that, the folder of tests at this path."""
    root = find_root(start)
    ids = problem_ids(root) if root else []
    folder = Path(os.path.abspath(start / name))
    if root and name not in ids and folder.parent in (root / part for part in PARTS):
        name = folder.name if folder.name in ids else name  # as a shell completes it
    if root and name in ids:
        spec, solutions, tests = (root / part / name for part in PARTS)
        return read_problem(
            Problem(name, tests, location=Location(spec_path=spec / SPEC, workspace=root)),
            spec,
            reading,
            solutions,
        )
    if name and os.path.isdir(folder):
        base = Problem(
            folder.name, folder, location=Location(workspace=root or Path(os.path.abspath(start)))
        )
        return read_problem(base, folder, reading)
    fix = suggest(name, ids) or "Give a folder of tests, or create a problem with 'judge new ID'."
    raise UsageError(f"'{name}' is neither a problem nor a folder", fix)


def read_problem(
    base: Problem,
    folder: Path,
    reading: Reading,
    solutions_folder: Path | None = None,
    found: Found | None = None,
    defaults: Mapping[str, object] = MappingProxyType({}),
) -> Problem:
    """Completes `base` from any spec in `folder`, and with its tests unless they are `found`."""
    if (folder / SPEC).exists():
        from judge.workspace import yaml_files

        root = yaml_files.load(folder / SPEC)
    elif (folder / "problem.yml").exists():
        raise UsageError("is not read", f"Rename it to {SPEC}.", folder / "problem.yml")
    else:
        root = nodes.Node(None, folder / SPEC, 1)
    if defaults or reading.changes:
        weaker, stronger = (nodes.Node.of(each).mapping() for each in (defaults, reading.changes))
        root.value = weaker | root.mapping() | stronger
    try:
        problem = read_spec(
            root,
            replace(base, test_files=base.test_files._replace(encoding=reading.encoding)),
            folder,
            reading.languages,
        )
        with files.locked(problem.tests_folder):  # a test that is being added is seen whole
            files.recover(problem.tests_folder)
            own = generated.own_files(problem)
            optional = (
                problem.task.has_dialogue
                or problem.task.is_marked_interactive
                or problem.checking.answers_optional
            )
            optional = optional or reading.unanswered
            found = found if reading.with_tests else Found((), (), ())
            found = found or find_tests(problem.tests_folder, not optional, own)
    except UsageError:
        if kind := package_kind(folder):
            raise UsageError(f"is a {kind} package", IMPORT_IT, folder) from None
        raise
    keys = root.mapping()
    tests = _with_generated(problem, found.tests)
    if is_blank := "interactor" in reading.changes and not (tests or reading.unfinished):
        tests = (TestCase("empty", b""),)  # an interactor may well make up its own secret
    solutions = (
        _find_solutions(solutions_folder, problem.solution_rules.languages)
        if solutions_folder
        else ()
    )
    if not reading.unfinished:
        require_tests_in_subtasks(problem, tests, root)
    private = [folder, problem.tests_folder, *found.links]
    if solutions_folder:
        private += [solutions_folder, *(each.path for each in solutions if each.path.is_symlink())]
    problem = replace(
        problem,
        tests=tests,
        solutions=solutions,
        task=problem.task._replace(
            is_marked_interactive=problem.task.is_marked_interactive
            or (not tests and (folder / "dialogue-1.txt").exists())
        ),
        solution_rules=problem.solution_rules._replace(
            reference=_reference(keys.get("reference"), solutions)
        ),
        location=problem.location._replace(private=tuple(private)),
        test_files=problem.test_files._replace(unused=_without_own_files(problem, found.unused)),
    )
    warnings = [*warnings_about(problem, folder)] if reading.with_tests else []
    if is_blank:
        warnings.append("there are no tests, so the interactor gets an empty input; see add-test")
    return replace(problem, warnings=tuple(warnings))


def require_tests_in_subtasks(
    problem: Problem, tests: Sequence[TestCase], spec: nodes.Node
) -> None:
    for index, subtask in enumerate(problem.scoring.subtasks):
        if not any(matches(test.name, subtask.tests) for test in tests):
            fix = f"Add a test that fits {', '.join(subtask.tests)}, or correct the globs."
            node = spec.mapping()["subtasks"].items()[index]
            raise node.error(f"'{subtask.name}' has no tests", fix)


def _without_own_files(problem: Problem, paths: tuple[Path, ...]) -> tuple[Path, ...]:
    # A plain folder of tests may also hold its spec, and the programs that this names.
    helpers = (
        *problem.judging_programs,
        *problem.inputs.validators,
        problem.inputs.generator,
        *problem.inputs.generated.values(),
    )
    own = [problem.tests_folder / SPEC, problem.tests_folder / "judge.yaml", problem.task.supplied]
    own += (helper.path for helper in helpers if helper)
    return tuple(
        path
        for path in paths
        if path.suffix != ".interaction" and not any(each in own for each in (path, *path.parents))
    )


def _with_generated(problem: Problem, stored: tuple[TestCase, ...]) -> tuple[TestCase, ...]:
    tests = {name: generated.planned_test(problem, name) for name in problem.inputs.generated}
    for test in stored:
        name = test.name.removeprefix(f"{generated.FOLDER}/")
        if name in tests:
            fix = "Rename this test, or the one under 'generate:'."
            raise UsageError(f"two tests are named '{name}'", fix, str(test.input))
        tests[name] = test._replace(name=name)
    return tuple(tests[name] for name in sorted(tests, key=order_of_test))


def _find_solutions(folder: Path, named: Collection[str]) -> tuple[Solution, ...]:
    """Lists the solutions. A file that the spec has `named` is one whatever its extension."""
    paths = [
        path
        for path in (folder.iterdir() if folder.is_dir() else ())
        if not is_clutter(path.name)
        and (path.is_dir() or path.suffix not in _NOT_SOLUTIONS or path.name in named)
    ]
    paths.sort(key=lambda path: (path.stem != "reference", natural_key(path.name)))
    return tuple(Solution(path.name, path) for path in paths)


def _reference(node: nodes.Node | None, solutions: tuple[Solution, ...]) -> Solution | None:
    by_name = {solution.name: solution for solution in solutions}
    if node is None or node.value is None:
        named = (each for each in solutions if each.path.stem == "reference")
        return by_name.get("reference.py") or next(named, None)
    if node.text() not in by_name:
        fix = suggest(node.text(), by_name) or "Put it in this problem's folder under solutions/."
        raise node.error(f"there is no solution '{shorten(node.text())}'", fix)
    return by_name[node.text()]

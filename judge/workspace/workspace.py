"""Finds a workspace, and loads its problems.

A workspace is a folder with `problems/ID/`, `solutions/ID/` and `testcases/ID/` for each problem.
A plain folder of tests is loaded in the same way, with its spec among the tests if it has one.
"""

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
from judge.workspace.discovery import FoundTests, find_tests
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
    root = _nearest_root(start)
    folder = root or start
    if files.leftovers(folder):
        with files.locked(folder):
            files.recover(folder)
    return root or _nearest_root(start)  # the recovered problem may be the first


def _nearest_root(start: Path) -> Path | None:
    for folder in (start, *start.parents):
        if (folder / "problems").is_dir():
            return folder
    return None


def problem_ids(root: Path) -> list[str]:
    """Returns the ids of a workspace's problems, in natural order."""
    names = [entry.name for entry in (root / "problems").iterdir() if entry.is_dir()]
    return sorted((name for name in names if not is_clutter(name)), key=natural_key)


class Reading(NamedTuple):
    """How a problem is to be read."""

    languages: Collection[str]
    """The ids of the languages that the spec may name."""
    encoding: str | None = None
    changes: Mapping[str, object] = MappingProxyType({})
    """Keys that replace those of the spec."""
    unfinished: bool = False
    """Whether a subtask may still lack tests."""
    with_tests: bool = True
    """False to read only the settings, so that a fault among the tests does not matter."""
    unanswered: bool = False
    """Whether an input may still lack its answer."""


def load(name: str, start: Path, reading: Reading) -> Problem:
    """Returns the problem with this id or, failing that, the folder of tests at this path."""
    root = find_root(start)
    ids = problem_ids(root) if root else []
    folder = Path(os.path.abspath(start / name))
    if root:
        # A shell completes an id to a path such as `problems/ID/`.
        is_path_of_id = folder.name in ids and folder.parent in (root / part for part in PARTS)
        if name in ids:
            return _load_by_id(name, root, reading)
        if is_path_of_id:
            return _load_by_id(folder.name, root, reading)
    if name and os.path.isdir(folder):
        location = Location(workspace=root or Path(os.path.abspath(start)))
        return read_problem(Problem(folder.name, folder, location=location), folder, reading)
    fix = suggest(name, ids) or "Give a folder of tests, or create a problem with 'judge new ID'."
    raise UsageError(f"'{name}' is neither a problem nor a folder", fix)


def _load_by_id(problem_id: str, root: Path, reading: Reading) -> Problem:
    folder = root / "problems" / problem_id
    location = Location(spec_path=folder / SPEC, workspace=root)
    base = Problem(problem_id, root / "testcases" / problem_id, location=location)
    return read_problem(base, folder, reading, solutions_folder=root / "solutions" / problem_id)


def read_problem(
    base: Problem,
    folder: Path,
    reading: Reading,
    solutions_folder: Path | None = None,
    found: FoundTests | None = None,
    defaults: Mapping[str, object] = MappingProxyType({}),
) -> Problem:
    """Completes `base` from any spec in `folder`, and with its tests unless they are `found`.

    `defaults` are values for the keys that the spec leaves out.
    """
    spec = _load_spec(folder, defaults, reading.changes)
    base = replace(base, test_files=base.test_files._replace(encoding=reading.encoding))
    try:
        problem = read_spec(spec, base, folder, reading.languages)
        found = _stored_tests(problem, reading, found)
    except UsageError:
        kind = package_kind(folder)
        if kind:  # whose files are not ours, so the error would only mislead
            raise UsageError(f"is a {kind} package", IMPORT_IT, folder) from None
        raise

    problem = _with_tests(problem, found, folder)
    # An interactor that is given on the command line may well make up its own secret.
    needs_blank_test = "interactor" in reading.changes and not (problem.tests or reading.unfinished)
    if needs_blank_test:
        problem = replace(problem, tests=(TestCase("empty", b""),))
    if not reading.unfinished:
        require_tests_in_subtasks(problem, problem.tests, spec)
    problem = _with_solutions(problem, solutions_folder, spec)

    warnings = list(warnings_about(problem, folder)) if reading.with_tests else []
    if needs_blank_test:
        warnings.append("there are no tests, so the interactor gets an empty input; see add-test")
    return replace(problem, warnings=tuple(warnings))


def _load_spec(
    folder: Path, defaults: Mapping[str, object], changes: Mapping[str, object]
) -> nodes.Node:
    """Returns the tree of the folder's spec, laid over `defaults` and under `changes`."""
    if (folder / SPEC).exists():
        from judge.workspace import yaml_files

        spec = yaml_files.load(folder / SPEC)
    elif (folder / "problem.yml").exists():
        raise UsageError("is not read", f"Rename it to {SPEC}.", folder / "problem.yml")
    else:
        spec = nodes.Node(None, folder / SPEC, line=1)
    if defaults or changes:
        weaker = nodes.Node.of(defaults).mapping()
        stronger = nodes.Node.of(changes).mapping()
        spec.value = weaker | spec.mapping() | stronger
    return spec


def _stored_tests(problem: Problem, reading: Reading, found: FoundTests | None) -> FoundTests:
    """Returns the tests that are not generated: those `found` already, or those in the folder."""
    with files.locked(problem.tests_folder):  # a test that is being added is seen whole
        files.recover(problem.tests_folder)
        if not reading.with_tests:
            return FoundTests()
        if found is not None:
            return found
        may_lack_answers = (
            problem.task.has_dialogue
            or problem.task.is_interactive
            or problem.checking.answers_optional
            or reading.unanswered
        )
        skip = generated.own_files(problem)
        return find_tests(problem.tests_folder, need_answers=not may_lack_answers, skip=skip)


def _with_tests(problem: Problem, found: FoundTests, folder: Path) -> Problem:
    """Returns the problem with its stored and generated tests, and with their folders hidden."""
    problem = replace(
        problem,
        tests=_with_generated(problem, found.tests),
        test_files=problem.test_files._replace(unused=_without_own_files(problem, found.unused)),
    )
    # A problem that has only a sample dialogue is interactive, whether or not its spec says so.
    if not problem.tests and (folder / "dialogue-1.txt").exists():
        problem = replace(problem, task=problem.task._replace(is_marked_interactive=True))
    return problem.hiding([folder, problem.tests_folder, *found.links])


def _with_solutions(problem: Problem, folder: Path | None, spec: nodes.Node) -> Problem:
    """Returns the problem with its reference and the solutions in `folder`, which it hides."""
    if folder:
        solutions = find_solutions(folder, problem.solution_rules.languages)
        links = [solution.path for solution in solutions if solution.path.is_symlink()]
        problem = replace(problem, solutions=solutions).hiding([folder, *links])
    return problem.with_reference(_reference(spec.mapping().get("reference"), problem.solutions))


def require_tests_in_subtasks(
    problem: Problem, tests: Sequence[TestCase], spec: nodes.Node
) -> None:
    """Raises UsageError, at its line in the spec, for a subtask that has no test."""
    for index, subtask in enumerate(problem.scoring.subtasks):
        if not any(matches(test.name, subtask.tests) for test in tests):
            fix = f"Add a test that fits {', '.join(subtask.tests)}, or correct the globs."
            if subtask.condition:
                fix += " 'judge audit --fix' makes tests from its 'require:'."
            node = spec.mapping()["subtasks"].items()[index]
            raise node.error(f"'{subtask.name}' has no tests", fix)


def _without_own_files(problem: Problem, paths: tuple[Path, ...]) -> tuple[Path, ...]:
    """Leaves out what a plain folder of tests may also hold: its spec, programs and dialogues."""
    helpers = (
        *problem.judging_programs,
        *problem.inputs.validators,
        problem.inputs.generator,
        *problem.inputs.generated.values(),
    )
    own = {problem.tests_folder / SPEC, problem.tests_folder / "judge.yaml", problem.task.supplied}
    own.update(helper.path for helper in helpers if helper)
    return tuple(
        path
        for path in paths
        if path.suffix != ".interaction" and own.isdisjoint((path, *path.parents))
    )


def _with_generated(problem: Problem, stored: tuple[TestCase, ...]) -> tuple[TestCase, ...]:
    """Returns the stored tests and those under `generate:`, in the order in which they run."""
    tests = {name: generated.planned_test(problem, name) for name in problem.inputs.generated}
    for test in stored:
        name = test.name.removeprefix(f"{generated.FOLDER}/")
        if name in tests:
            fix = "Rename this test, or the one under 'generate:'."
            raise UsageError(f"two tests are named '{name}'", fix, str(test.input))
        tests[name] = test._replace(name=name)
    return tuple(tests[name] for name in sorted(tests, key=order_of_test))


def find_solutions(folder: Path, named: Collection[str]) -> tuple[Solution, ...]:
    """Lists the solutions. A file that the spec has `named` is one whatever its extension."""
    if not folder.is_dir():
        return ()
    paths = [
        path
        for path in folder.iterdir()
        if not is_clutter(path.name)
        and (path.is_dir() or path.suffix not in _NOT_SOLUTIONS or path.name in named)
    ]
    paths.sort(key=lambda path: (path.stem != "reference", natural_key(path.name)))
    return tuple(Solution(path.name, path) for path in paths)


def _reference(node: nodes.Node | None, solutions: tuple[Solution, ...]) -> Solution | None:
    """Returns the solution that the key `reference` names, or else the one called `reference.*`."""
    by_name = {solution.name: solution for solution in solutions}
    if node is None or node.value is None:
        named = (solution for solution in solutions if solution.path.stem == "reference")
        return by_name.get("reference.py") or next(named, None)
    if node.text() not in by_name:
        fix = suggest(node.text(), by_name) or "Put it in this problem's folder under solutions/."
        raise node.error(f"there is no solution '{shorten(node.text())}'", fix)
    return by_name[node.text()]

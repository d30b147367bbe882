"""Adds to a workspace. Nothing is overwritten, and nothing is left half written."""

import contextlib
import os
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import count
from pathlib import Path

from judge.files import locked, staging, write_file
from judge.model.errors import UsageError
from judge.model.problem import Problem, TestCase
from judge.workspace.namings import is_test_name
from judge.workspace.text import open_test_file
from judge.workspace.workspace import PARTS

_MOST_FINAL_BLANKS = 1 << 16


def is_taken(problem: Problem, name: str) -> bool:
    """Says whether a test has this name, in any letter case, or a file would be overwritten."""
    stored = any(test.name.casefold() == name.casefold() for test in problem.tests)
    return stored or any(
        os.path.lexists(problem.tests_folder / f"{name}.{end}") for end in ("in", "out", "ans")
    )


def with_prefix(problem: Problem, name: str) -> str:
    """Returns a name under which a new test is found with the problem's others."""
    prefix = problem.test_files.prefix
    if f"{name}-".startswith(prefix):  # `a` and `a-big` both have the prefix `a-`
        return name
    return prefix + name


def free_name(problem: Problem, stem: str, always_number: bool = True) -> str:
    """Returns the first free name of `stem-1`, `stem-2`, and so on.

    Without `always_number`, `stem` itself is tried in place of `stem-1`.
    """
    stem = with_prefix(problem, stem)
    name = f"{stem}-1" if always_number else stem
    number = 1
    while is_taken(problem, name):
        number += 1
        name = f"{stem}-{number}"
    return name


def check_new_name(problem: Problem, name: str) -> None:
    if not is_test_name(name):
        raise UsageError(f"'{name}' is not a usable test name", "Give a name such as edge/zero.")
    if is_taken(problem, name):
        raise UsageError(f"the test '{name}' exists already", "Choose another --name.")


def same_input(problem: Problem, data: bytes, exactly: bool = False) -> str | None:
    """Returns the name of a test with this input. Unless `exactly`, final blanks may differ."""
    if not exactly:
        data = data.rstrip()
    for test in problem.tests:
        if isinstance(test.input, Path) and not test.input.exists():  # it is yet to be generated
            continue
        with open_test_file(test.input, problem) as file:
            start = file.read(len(data))
            rest = file.read(_MOST_FINAL_BLANKS)
        if not exactly:
            rest = rest.strip()
        if start == data and not rest:
            return test.name
    return None


def add_test(
    problem: Problem, name: Callable[[], str], data: bytes, answer: bytes | None
) -> TestCase:
    """Stores a test's files together. `name` is called under a lock, so its choice stays free."""
    folder = problem.tests_folder
    with staging(folder) as staged, locked(folder):
        chosen = name()
        check_new_name(problem, chosen)
        for test in (*_tests_in_editor_file(problem), TestCase(chosen, data, answer)):
            _write_test(test, staged.path)
        staged.publish()
    stored_answer = None if answer is None else folder / f"{chosen}.out"
    return TestCase(chosen, folder / f"{chosen}.in", stored_answer)


def _tests_in_editor_file(problem: Problem) -> list[TestCase]:
    """Returns the tests that were read from an editor's own store, such as a `.cph` folder.

    That store is ignored once there are test files, so its tests must become files too.
    """
    if not problem.test_files.origin:
        return []
    return [test for test in problem.tests if isinstance(test.input, bytes)]


def _write_test(test: TestCase, folder: Path) -> None:
    for extension, content in (("in", test.input), ("out", test.answer)):
        if isinstance(content, bytes):
            write_file(folder / f"{test.name}.{extension}", content)


def keep_solution(folder: Path, name: str, files: Mapping[str, bytes] | bytes) -> Path:
    """Stores one file or a folder, and returns its path. A name that is taken gets a number."""
    stem, suffix = os.path.splitext(name)
    contents = {"": files} if isinstance(files, bytes) else files
    with staging(folder) as staged, locked(folder):
        for number in count(1):
            target = folder / (f"{stem}-{number}{suffix}" if number > 1 else name)
            if not os.path.lexists(target):
                break
            if _holds(target, contents):
                return target
        for part, content in contents.items():
            write_file(staged.path / target.name / part, content)
        staged.publish()
    return target


def _holds(solution: Path, contents: Mapping[str, bytes]) -> bool:
    """Says whether a stored solution has these files already. "" means the solution's own path."""
    return all(
        (solution / part).is_file() and (solution / part).read_bytes() == content
        for part, content in contents.items()
    )


def check_new_id(root: Path, problem_id: str) -> None:
    if not re.fullmatch(r"\w[\w.+-]{0,79}", problem_id) or not is_test_name(f"x/{problem_id}"):
        fix = "Use letters, digits, '-', '_' and '.', as in two-sum."
        raise UsageError(f"'{problem_id}' is not a usable id", fix)
    for part in PARTS:
        if os.path.lexists(root / part / problem_id):
            raise UsageError("exists already", "Choose another id.", root / part / problem_id)


@contextlib.contextmanager
def new_problem(root: Path, problem_id: str) -> Iterator[Path]:
    """Yields an empty workspace in which to write the problem, and moves that into `root` whole."""
    check_new_id(root, problem_id)
    with staging(root) as staged:
        for part in PARTS:
            (staged.path / part / problem_id).mkdir(parents=True)
        yield staged.path
        with locked(root):
            check_new_id(root, problem_id)
            staged.publish()

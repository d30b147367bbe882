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
from judge.workspace.spec import is_test_name
from judge.workspace.text import open_test_file
from judge.workspace.workspace import PARTS


def is_taken(problem: Problem, name: str) -> bool:
    stored = any(test.name.casefold() == name.casefold() for test in problem.tests)
    return stored or any(
        os.path.lexists(problem.tests_folder / f"{name}.{end}") for end in ("in", "out", "ans")
    )


def with_prefix(problem: Problem, name: str) -> str:
    """Returns a name under which a new test is found with the problem's others."""
    return (
        name
        if f"{name}-".startswith(problem.test_files.prefix)
        else problem.test_files.prefix + name
    )


def free_name(problem: Problem, stem: str, always_number: bool = True) -> str:
    stem = with_prefix(problem, stem)
    if not always_number and not is_taken(problem, stem):
        return stem
    numbered = (f"{stem}-{number}" for number in count(1 if always_number else 2))
    return next(name for name in numbered if not is_taken(problem, name))


def check_new_name(problem: Problem, name: str) -> None:
    if not is_test_name(name):
        raise UsageError(f"'{name}' is not a usable test name", "Give a name such as edge/zero.")
    if is_taken(problem, name):
        raise UsageError(f"the test '{name}' exists already", "Choose another --name.")


def same_input(problem: Problem, data: bytes, exactly: bool = False) -> str | None:
    """Returns the name of a test with this input. Unless `exactly`, final blanks may differ."""
    data = data if exactly else data.rstrip()
    for test in problem.tests:
        if isinstance(test.input, bytes) or test.input.exists():  # it may be yet to be generated
            with open_test_file(test.input, problem) as file:
                start, rest = file.read(len(data)), file.read(1 << 16)
            if start == data and not (rest if exactly else rest.strip()):
                return test.name
    return None


def add_test(
    problem: Problem, name: Callable[[], str], data: bytes, answer: bytes | None
) -> TestCase:
    """Stores a test's files together. `name` is asked when no other judge can take its choice."""
    folder = problem.tests_folder
    with staging(folder) as staged, locked(folder):
        chosen = name()
        check_new_name(problem, chosen)
        # Files come before an editor's own store of tests, so those are written out with this one.
        hidden = [
            test
            for test in problem.tests
            if isinstance(test.input, bytes) and problem.test_files.origin
        ]
        for test in (*hidden, TestCase(chosen, data, answer)):
            for end, content in (("in", test.input), ("out", test.answer)):
                if isinstance(content, bytes):
                    write_file(staged.path / f"{test.name}.{end}", content)
        staged.publish()
    stored_answer = None if answer is None else folder / f"{chosen}.out"
    return TestCase(chosen, folder / f"{chosen}.in", stored_answer)


def keep_solution(folder: Path, name: str, files: Mapping[str, bytes] | bytes) -> Path:
    """Stores one file, or a folder of them, under a new name if another solution has its own."""
    stem, suffix = os.path.splitext(name)
    contents = {"": files} if isinstance(files, bytes) else files
    with staging(folder) as staged, locked(folder):
        for number in count(1):
            target = folder / (f"{stem}-{number}{suffix}" if number > 1 else name)
            if not os.path.lexists(target):
                break
            kept = ((target / part, content) for part, content in contents.items())
            if all(path.is_file() and path.read_bytes() == content for path, content in kept):
                return target
        for part, content in contents.items():
            write_file(staged.path / target.name / part, content)
        staged.publish()
    return target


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

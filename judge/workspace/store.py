"""Adds to a workspace. Nothing is overwritten, and nothing is left half written."""

import contextlib
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

from judge.files import draft_beside
from judge.model.errors import UsageError
from judge.model.problem import Problem, TestCase
from judge.workspace.spec import is_test_name
from judge.workspace.workspace import PARTS


def _publish(draft: Path, path: Path) -> None:
    """Like a rename, but raises FileExistsError rather than replace anything."""
    try:
        os.link(draft, path)
    except FileExistsError:
        raise
    except OSError:  # a file system without hard links
        path.touch(exist_ok=False)
        draft.replace(path)


def is_taken(problem: Problem, name: str) -> bool:
    stored = any(test.name.casefold() == name.casefold() for test in problem.tests)
    return stored or any(
        os.path.lexists(problem.tests_folder / f"{name}.{end}") for end in ("in", "out", "ans")
    )


def free_name(problem: Problem, stem: str, always_number: bool = True) -> str:
    if not always_number and not is_taken(problem, stem):
        return stem
    numbered = (f"{stem}-{number}" for number in count(1 if always_number else 2))
    return next(name for name in numbered if not is_taken(problem, name))


def check_new_name(problem: Problem, name: str) -> None:
    if not is_test_name(name):
        raise UsageError(f"'{name}' is not a usable test name", "Give a name such as edge/zero.")
    if is_taken(problem, name):
        raise UsageError(f"the test '{name}' exists already", "Choose another --name.")


def add_test(problem: Problem, name: str, data: bytes, answer: bytes | None) -> TestCase:
    check_new_name(problem, name)
    input_path, answer_path = (problem.tests_folder / f"{name}.{end}" for end in ("in", "out"))
    files = {input_path: data} if answer is None else {answer_path: answer, input_path: data}
    drafts = {path: draft_beside(path) for path in files}
    published = []
    try:
        input_path.parent.mkdir(parents=True, exist_ok=True)
        for path, content in files.items():
            drafts[path].write_bytes(content)
        for path, draft in drafts.items():
            _publish(draft, path)
            published.append(path)
    except BaseException:
        for path in published:
            path.unlink()
        raise
    finally:
        for draft in drafts.values():
            with contextlib.suppress(OSError):
                draft.unlink()
    return TestCase(name, input_path, None if answer is None else answer_path)


def keep_solution(folder: Path, name: str, files: Mapping[str, bytes] | bytes) -> Path:
    """Stores one file, or a folder of them, under a new name if another solution has its own."""
    stem, suffix = os.path.splitext(name)
    contents = {"": files} if isinstance(files, bytes) else files
    for number in count(1):
        target = folder / (f"{stem}-{number}{suffix}" if number > 1 else name)
        if not os.path.lexists(target):
            break
        if all(
            (target / n).is_file() and (target / n).read_bytes() == c for n, c in contents.items()
        ):
            return target
    for part, content in contents.items():
        (target / part).parent.mkdir(parents=True, exist_ok=True)
        with (target / part).open("xb") as file:
            file.write(content)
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
    draft = draft_beside(root / "problems")
    made: list[Path] = []
    try:
        for part in PARTS:
            (draft / part / problem_id).mkdir(parents=True)
        yield draft
        check_new_id(root, problem_id)
        for part in reversed(PARTS):  # the spec comes last, and with it the problem exists
            if not (root / part).exists():
                (root / part).mkdir()
                made.append(root / part)
            (draft / part / problem_id).rename(root / part / problem_id)
            made.append(root / part / problem_id)
    except BaseException:
        for path in reversed(made):
            shutil.rmtree(path, ignore_errors=True)
        raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)

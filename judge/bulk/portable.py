"""Cuts a problem down to what judging needs, with no tie to this machine's paths.

The result is a bundle. Its digest is part of every fingerprint, and its zip is what a cluster's
workers receive. A new title or statement leaves the digest as it is, and a new test changes it.
"""

import hashlib
import io
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from judge.engine.engine import Engine
from judge.languages.sources import CompileError
from judge.model.errors import JudgeError
from judge.model.problem import Location, Problem, TestCase
from judge.model.programs import Helper
from judge.workspace.discovery import walk
from judge.workspace.text import CHUNK, open_raw

BundledFiles = dict[str, Path | bytes]
"""For each name in a bundle, the file's content or its path on this machine."""


class ProblemBundle(NamedTuple):
    """A problem with all the files that judging it needs."""

    problem: Problem
    """The problem, whose paths are now names in `files`."""
    files: BundledFiles
    includes: tuple[Path, ...]
    """The user's include folders, as folders in `files`."""
    digest: str
    """Changes with anything that could change a verdict, and with nothing else."""

    def zipped(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, source in self.files.items():
                with archive.open(name, "w", force_zip64=True) as entry:
                    entry.writelines(_chunks(source))
        return buffer.getvalue()


def pack(engine: Engine, problem: Problem) -> ProblemBundle:
    """Returns the problem's bundle. This reads every test, for the digest."""
    packer = _Packer(engine, problem)
    digest = hashlib.sha256(repr(packer.portable).encode(errors="backslashreplace"))
    for name, source in packer.files.items():
        content = hashlib.sha256()
        for chunk in _chunks(source):
            content.update(chunk)
        digest.update(f"{name!a} {content.hexdigest()}\n".encode())
    return ProblemBundle(packer.portable, packer.files, packer.includes, digest.hexdigest()[:32])


def files_of(engine: Engine, problem: Problem) -> BundledFiles:
    """Returns the files that the problem's bundle would have, without reading its tests."""
    return _Packer(engine, problem).files


def _chunks(source: Path | bytes) -> Iterator[bytes]:
    with open_raw(source) as file:
        while chunk := file.read(CHUNK):
            yield chunk


class _Packer:
    """Collects a problem's files, and makes a copy of it that refers to them by relative paths."""

    def __init__(self, engine: Engine, problem: Problem) -> None:
        self._engine = engine
        self._problem = problem
        self.files: BundledFiles = {}
        self.portable = self._portable_problem()
        self.includes = tuple(
            self._add_folder(f"include/{number}", folder)
            for number, folder in enumerate(engine.settings.includes)
        )

    def _portable_problem(self) -> Problem:
        problem = self._problem
        tests = tuple(self._add_test(number, test) for number, test in enumerate(problem.tests))
        interactor = self._add_helper("interactor", problem.task.interactor)
        checker = self._add_helper("checker", problem.checking.checker)
        subtasks = tuple(subtask._replace(condition=None) for subtask in problem.scoring.subtasks)
        return Problem(
            problem.id,
            Path("tests"),
            limits=problem.limits,
            language_limits=problem.language_limits,
            # The supplied files are among each item's sources already.
            task=problem.task._replace(interactor=interactor, supplied=None),
            checking=problem.checking._replace(checker=checker),
            scoring=problem.scoring._replace(subtasks=subtasks, points=None),
            tests=tests,
            test_files=problem.test_files._replace(unused=()),
            location=Location(owner=problem.location.owner),
        )

    def _add_file(self, name: str, source: Path | bytes) -> Path:
        self.files[name] = source
        return Path(name)

    def _add_folder(self, name: str, folder: Path) -> Path:
        for file_name in sorted(walk(folder)):
            self._add_file(f"{name}/{file_name}", folder / file_name)
        return Path(name)

    def _add_test(self, number: int, test: TestCase) -> TestCase:
        """Adds the test's files. An input or answer that is in memory stays in the test."""
        if isinstance(test.input, Path):
            test = test._replace(input=self._add_file(f"tests/{number}.in", test.input))
        if isinstance(test.answer, Path):
            test = test._replace(answer=self._add_file(f"tests/{number}.out", test.answer))
        return test

    def _add_helper(self, role: str, helper: Helper | None) -> Helper | None:
        """Adds a checker or an interactor, with the files that it includes or imports."""
        if helper is None or helper.source:
            return helper
        try:
            sources, _ = self._engine.read_helper(self._problem, helper)
        except CompileError as error:
            raise JudgeError(str(error)) from None
        path = f"{role}/{helper.path.name}"
        is_folder = helper.path.is_dir()
        for name, content in sources.files.items():
            if is_folder:
                self._add_file(f"{path}/{name}", content)
            elif name == sources.main:
                self._add_file(path, content)
            else:
                self._add_file(f"{role}/{name}", content)
        return helper._replace(path=Path(path))


def placed_at(problem: Problem, root: Path) -> Problem:
    """Returns a bundle's problem with real paths, once its files lie in `root`."""
    checker = problem.checking.checker
    if checker:
        problem = problem.with_checker(checker._replace(path=root / checker.path))
    interactor = problem.task.interactor
    if interactor:
        problem = problem.with_interactor(interactor._replace(path=root / interactor.path))
    return replace(
        problem,
        tests_folder=root / problem.tests_folder,
        tests=tuple(_test_placed_at(test, root) for test in problem.tests),
        # The other problems' answers lie beside `root`.
        location=problem.location._replace(private=(root.parent,)),
    )


def _test_placed_at(test: TestCase, root: Path) -> TestCase:
    if isinstance(test.input, Path):
        test = test._replace(input=root / test.input)
    if isinstance(test.answer, Path):
        test = test._replace(answer=root / test.answer)
    return test

"""A problem cut down to what judging needs, with no tie to this machine's paths."""

import hashlib
import io
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from judge.engine.engine import Engine
from judge.languages.sources import CompileError
from judge.model.errors import JudgeError
from judge.model.problem import Location, Problem, TestCase
from judge.model.programs import Helper
from judge.workspace.discovery import walk
from judge.workspace.text import CHUNK, open_raw


class Bundle(NamedTuple):
    problem: Problem
    """Its paths are names in `files`."""
    files: dict[str, Path | bytes]
    includes: tuple[Path, ...]
    digest: str
    """Changes with anything that could change a verdict, and with nothing else."""

    def zipped(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, source in self.files.items():
                with archive.open(name, "w", force_zip64=True) as entry:
                    entry.writelines(_chunks(source))
        return buffer.getvalue()


def _chunks(source: Path | bytes) -> Iterator[bytes]:
    with open_raw(source) as file:
        while chunk := file.read(CHUNK):
            yield chunk


def pack(engine: Engine, problem: Problem) -> Bundle:
    portable, files, includes = _made_portable(engine, problem)
    digest = hashlib.sha256(repr(portable).encode(errors="backslashreplace"))
    for name, source in files.items():
        content = hashlib.sha256()
        for chunk in _chunks(source):
            content.update(chunk)
        digest.update(f"{name!a} {content.hexdigest()}\n".encode())
    return Bundle(portable, files, includes, digest.hexdigest()[:32])


def files_of(engine: Engine, problem: Problem) -> dict[str, Path | bytes]:
    """Returns the files that the problem's bundle would have, without reading its tests."""
    _, files, _ = _made_portable(engine, problem)
    return files


def _made_portable(
    engine: Engine, problem: Problem
) -> tuple[Problem, dict[str, Path | bytes], tuple[Path, ...]]:
    """Returns the problem with relative paths, the files at those, and the include folders."""
    files: dict[str, Path | bytes] = {}

    def file(name: str, source: Path | bytes) -> Path:
        files[name] = source
        return Path(name)

    def folder(name: str, source: Path) -> Path:
        files.update({f"{name}/{each}": source / each for each in sorted(walk(source))})
        return Path(name)

    def helper(role: str, program: Helper | None) -> Helper | None:
        if program is None or program.source:
            return program
        name = f"{role}/{program.path.name}"
        try:
            sources, _ = engine.read_helper(problem, program)
        except CompileError as error:
            raise JudgeError(str(error)) from None
        is_folder = program.path.is_dir()
        for part, content in sources.files.items():
            if is_folder:
                file(f"{name}/{part}", content)
            else:
                file(name if part == sources.main else f"{role}/{part}", content)
        return program._replace(path=Path(name))

    def carried(name: str, part: Path | bytes | None) -> Any:
        return file(name, part) if isinstance(part, Path) else part

    tests = tuple(
        TestCase(name, carried(f"tests/{number}.in", data), carried(f"tests/{number}.out", answer))
        for number, (name, data, answer) in enumerate(problem.tests)
    )
    subtasks = tuple(each._replace(condition=None) for each in problem.scoring.subtasks)
    portable = Problem(
        problem.id,
        Path("tests"),
        limits=problem.limits,
        language_limits=problem.language_limits,
        task=problem.task._replace(
            interactor=helper("interactor", problem.task.interactor), supplied=None
        ),
        checking=problem.checking._replace(checker=helper("checker", problem.checking.checker)),
        scoring=problem.scoring._replace(subtasks=subtasks, points=None),
        tests=tests,
        test_files=problem.test_files._replace(unused=()),
        location=Location(owner=problem.location.owner),
    )
    originals = engine.settings.includes
    includes = tuple(folder(f"include/{number}", each) for number, each in enumerate(originals))
    return portable, files, includes


def placed_at(problem: Problem, root: Path) -> Problem:
    """Returns the bundled problem, once its files lie in `root`."""

    def moved(helper: Helper | None) -> Helper | None:
        return helper and helper._replace(path=root / helper.path)

    def placed(part: Path | bytes | None) -> Any:
        return root / part if isinstance(part, Path) else part

    tests = (TestCase(name, placed(data), placed(answer)) for name, data, answer in problem.tests)
    return replace(
        problem,
        tests_folder=root / problem.tests_folder,
        tests=tuple(tests),
        checking=problem.checking._replace(checker=moved(problem.checking.checker)),
        task=problem.task._replace(interactor=moved(problem.task.interactor)),
        location=problem.location._replace(private=(root.parent,)),
    )

"""Keeps the tests listed under `generate:` in step with the spec."""

import fcntl
import hashlib
import os
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

from judge.engine import authoring
from judge.files import write_file
from judge.languages.language import Language
from judge.languages.sources import CompileError, Sources
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Advanced, Stage
from judge.model.problem import Problem, TestCase
from judge.workspace import generated
from judge.workspace.spec import is_test_name

if TYPE_CHECKING:
    from judge.engine.engine import Engine


def seed_of(name: str) -> int:
    return zlib.crc32(name.encode()) & 0x7FFFFFFF


def _files(test: TestCase) -> list[Path]:
    return [path for path in (test.input, test.answer) if isinstance(path, Path)]


def _stamp(recipe: str, test: TestCase) -> str:
    states = [
        (p.stat().st_size, p.stat().st_mtime_ns) if p.exists() else None for p in _files(test)
    ]
    return hashlib.sha256(repr((recipe, states)).encode()).hexdigest()[:32]


def _recipes(engine: "Engine", problem: Problem) -> dict[str, str]:
    """For each test, a digest of everything that goes into it."""
    common: list[object] = [problem.raw, problem.input_file, problem.output_file]
    builds = engine.builds

    def identity(sources: Sources, language: Language) -> str:
        return builds.builder.key(sources, language)._replace(toolchain="", confined=False).digest()

    try:
        if problem.generate and problem.has_answers:
            reference = authoring.reference_of(problem)
            common.append(
                identity(
                    builds.sources_of(problem, reference), builds.language_of(problem, reference)
                )
            )
        if problem.interactor and problem.checker:
            common.append(identity(*builds.helper_sources(problem, problem.interactor)))
        by_path = {each.path: each for each in problem.generate.values()}
        code = {
            path: identity(*builds.helper_sources(problem, each)) for path, each in by_path.items()
        }
    except CompileError as error:
        raise JudgeError(str(error)) from None
    return {
        name: hashlib.sha256(repr((common, code[each.path], each.args)).encode()).hexdigest()
        for name, each in problem.generate.items()
    }


def refresh(engine: "Engine", problem: Problem) -> list[str]:
    """Writes those that are missing or stale, removes those no longer listed; returns the first."""
    recipes = _recipes(engine, problem)

    def out_of_date(record: dict[str, str]) -> list[str]:
        planned = (generated.planned_test(problem, name) for name in recipes)
        return [t.name for t in planned if record.get(t.name) != _stamp(recipes[t.name], t)]

    record = generated.read_record(problem.tests_folder)
    if not out_of_date(record) and record.keys() == recipes.keys():
        return []
    folder = problem.tests_folder / generated.FOLDER
    folder.mkdir(parents=True, exist_ok=True)
    lock = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)  # another judge may be at it, and may finish it
        record = generated.read_record(problem.tests_folder)
        for name in filter(is_test_name, record.keys() - recipes.keys()):
            for extension in ("in", "out"):
                (folder / f"{name}.{extension}").unlink(missing_ok=True)
        record = {name: stamp for name, stamp in record.items() if name in recipes}
        stale = out_of_date(record)
        generated.write_record(problem.tests_folder, record)
        _write(engine, problem, {name: recipes[name] for name in stale}, record)
        return stale
    finally:
        os.close(lock)


def _write(
    engine: "Engine", problem: Problem, recipes: dict[str, str], record: dict[str, str]
) -> None:
    engine.listener(Stage(f"generating tests of {problem.id}", len(recipes)))
    reference = None
    if recipes and problem.has_answers:
        solution = authoring.reference_of(problem)
        reference = engine.pool.call(lambda: authoring.build_reference(engine, problem, solution))

    def make(name: str) -> list[bytes]:
        order = authoring.Order(seed_of(name))
        data = authoring.generate(engine, problem, problem.generate[name], order).data
        test = TestCase(name, data)
        if objection := authoring.validators_objection(engine, problem, test):
            message = f"the generated test {name} is invalid: {objection}"
            raise UsageError(message, "Correct the generator.", problem.generate[name].path)
        return [data, authoring.answer(engine, problem, reference, test)] if reference else [data]

    for name, contents in zip(recipes, engine.pool.map(make, recipes, ahead=1), strict=True):
        test = generated.planned_test(problem, name)
        files = dict(zip(_files(test), contents, strict=True))
        for path, content in files.items():
            if name not in record and path.exists() and path.read_bytes() != content:
                fix = "Move it out of generated/, or rename the test under 'generate:'."
                raise UsageError("was not written by the judge, so it is left alone", fix, path)
        # Claimed first, so that an interruption never leaves files that look like a person's.
        generated.write_record(problem.tests_folder, {**record, name: ""})
        for path, content in files.items():
            write_file(path, content)
        record[name] = _stamp(recipes[name], test)
        generated.write_record(problem.tests_folder, record)
        engine.listener(Advanced())

"""Keeps the tests listed under `generate:` in step with the spec."""

import hashlib
import zlib
from functools import partial
from pathlib import Path

from judge.authoring import answers
from judge.engine.engine import Engine
from judge.files import locked, write_file
from judge.languages.sources import CompileError
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Advanced, Stage
from judge.model.problem import Problem, TestCase
from judge.workspace import generated
from judge.workspace.spec import is_test_name


def seed_of(name: str) -> int:
    return zlib.crc32(name.encode()) & 0x7FFFFFFF


def _files(test: TestCase) -> list[Path]:
    return [path for path in (test.input, test.answer) if isinstance(path, Path)]


def _stamp(recipe: str, test: TestCase) -> str:
    states = [
        (p.stat().st_size, p.stat().st_mtime_ns) if p.exists() else None for p in _files(test)
    ]
    return _digest(recipe, states)


def _digest(*ingredients: object) -> str:
    return hashlib.sha256(repr(ingredients).encode()).hexdigest()[:32]


def _recipes(engine: Engine, problem: Problem) -> dict[str, str]:
    """Returns, for each test, a digest of everything that goes into it."""
    common: list[object] = [
        problem.test_files.raw,
        problem.task.input_file,
        problem.task.output_file,
    ]
    if problem.inputs.generated and problem.has_answers:
        reference = answers.reference_of(problem)
        language = engine.languages.of_solution(reference, problem)
        common.append(engine.fingerprint(engine.read(problem, reference), language))
    if problem.task.interactor and problem.checking.checker:
        common.append(engine.fingerprint(*engine.read_helper(problem, problem.task.interactor)))
    by_path = {each.path: each for each in problem.inputs.generated.values()}
    code = {p: engine.fingerprint(*engine.read_helper(problem, by_path[p])) for p in by_path}
    return {
        name: _digest(common, code[e.path], e.args) for name, e in problem.inputs.generated.items()
    }


def _rules(engine: Engine, problem: Problem) -> str:
    """Returns a digest of everything that decides whether an input is valid."""
    validators = [
        (
            engine.fingerprint(*engine.read_helper(problem, each)),
            each.protocol,
            each.args,
            each.tests,
        )
        for each in (problem.inputs.validators if problem.inputs.generated else ())
    ]
    conditions = [
        (each.tests, each.condition.text) for each in problem.scoring.subtasks if each.condition
    ]
    return _digest(problem.inputs.format and problem.inputs.format.text, validators, *conditions)


def refresh(engine: Engine, problem: Problem, validate: bool = True) -> list[str]:
    """Writes the tests that are missing or stale, and returns their names.

    It removes those that are no longer listed. With `validate`, one that breaks today's format or
    validators is a UsageError.
    """
    if not (problem.inputs.generated or (problem.tests_folder / generated.FOLDER).exists()):
        return []
    try:
        recipes, rules = _recipes(engine, problem), _rules(engine, problem) if validate else ""
    except CompileError as error:
        raise JudgeError(str(error)) from None
    planned = {name: generated.planned_test(problem, name) for name in recipes}

    def out_of_date(record: dict[str, str], suffix: str) -> list[str]:
        # An entry of the record is a test's stamp, then the rules that it is known to keep.
        stamps = ((name, _stamp(recipes[name], test) + suffix) for name, test in planned.items())
        return [name for name, stamp in stamps if not str(record.get(name)).startswith(stamp)]

    record = generated.read_record(problem.tests_folder)
    if not out_of_date(record, rules) and record.keys() == recipes.keys():
        return []
    folder = problem.tests_folder / generated.FOLDER
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):  # another judge may be at it, and may finish it
        record = generated.read_record(problem.tests_folder)
        for name in filter(is_test_name, record.keys() - recipes.keys()):
            for extension in ("in", "out"):
                (folder / f"{name}.{extension}").unlink(missing_ok=True)
        record = {name: stamp for name, stamp in record.items() if name in recipes}
        stale = out_of_date(record, "")
        unchecked = [planned[name] for name in out_of_date(record, rules) if name not in stale]
        generated.write_record(problem.tests_folder, record)
        _write(engine, problem, {name: recipes[name] for name in stale}, record, rules)
        if unchecked:
            engine.emit(Stage(f"validating tests of {problem.id}"))
            list(engine.map(partial(_require_valid, engine, problem, True), unchecked))
            record |= {test.name: _stamp(recipes[test.name], test) + rules for test in unchecked}
            generated.write_record(problem.tests_folder, record)
        return stale


def _require_valid(engine: Engine, problem: Problem, by_format: bool, test: TestCase) -> None:
    from judge.authoring.validation import InputValidator

    validator = InputValidator(engine, problem)
    if invalid := (validator.validation_error if by_format else validator.program_error)(test):
        message = f"the generated test {test.name} is invalid: {invalid}"
        raise UsageError(
            message, "Correct the generator.", problem.inputs.generated[test.name].path
        )


def _write(
    engine: Engine, problem: Problem, recipes: dict[str, str], record: dict[str, str], rules: str
) -> None:
    from judge.authoring.generators import GeneratorRequest, generate

    engine.emit(Stage(f"generating tests of {problem.id}", len(recipes)))
    answered = recipes and problem.has_answers
    reference = answers.build_reference(engine, problem) if answered else None

    def make(name: str) -> list[bytes]:
        request = GeneratorRequest(seed_of(name))
        data = generate(engine, problem, problem.inputs.generated[name], request).data
        test = TestCase(name, data)
        _require_valid(engine, problem, bool(rules), test)
        return [data, answers.answer(reference, test)] if reference else [data]

    for name, contents in zip(recipes, engine.map(make, recipes, ahead=1), strict=True):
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
        record[name] = _stamp(recipes[name], test) + rules
        generated.write_record(problem.tests_folder, record)
        engine.emit(Advanced())

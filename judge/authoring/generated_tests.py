"""Keeps the tests that are listed under `generate:` in step with the spec.

A record beside the tests holds one entry for each, made of two digests:

- The stamp covers the test's recipe (the generator, its arguments and the reference) and the size
  and time of its files. If the stamp differs, the test is stale and is written again.
- The rules digest covers the format and the validators that the test has passed. If only this
  differs, the test is validated again.

Most commands call `refresh`, so it must be quick when there is nothing to do. The modules that run
generators and validators are therefore imported only when they are needed.
"""

import zlib
from functools import partial
from pathlib import Path

from judge.authoring import answers
from judge.digests import digest_of
from judge.engine.engine import Engine
from judge.engine.runner import Runner
from judge.files import locked, write_file
from judge.languages.sources import CompileError
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Advanced, Stage
from judge.model.problem import Problem, TestCase
from judge.model.programs import Helper
from judge.workspace import generated
from judge.workspace.namings import is_test_name

_LARGEST_SEED = 0x7FFFFFFF


def seed_of(name: str) -> int:
    """Returns the seed of the generated test with this name. It fits a 32-bit `int`."""
    return zlib.crc32(name.encode()) & _LARGEST_SEED


def refresh(engine: Engine, problem: Problem, validate: bool = True) -> list[str]:
    """Writes the tests that are missing or stale, and returns their names.

    It removes those that are no longer listed. With `validate`, a test that breaks today's format
    or validators is a UsageError. Without, only new tests are checked, and only by the validators.
    """
    folder = problem.tests_folder / generated.FOLDER
    if not problem.inputs.generated and not folder.exists():
        return []
    try:
        recipes = _recipes(engine, problem)
        rules = _rules_digest(engine, problem) if validate else ""
    except CompileError as error:
        raise JudgeError(str(error)) from None
    if _GeneratedTests(engine, problem, recipes, rules).is_up_to_date():
        return []
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        # The record is read again, since another process may have done the work in the meantime.
        return _GeneratedTests(engine, problem, recipes, rules).update()


def _digest(*ingredients: object) -> str:
    return digest_of(ingredients)


def _fingerprint(engine: Engine, problem: Problem, helper: Helper) -> object:
    sources, language = engine.read_helper(problem, helper)
    return engine.fingerprint(sources, language)


def _recipes(engine: Engine, problem: Problem) -> dict[str, str]:
    """Returns, for each test's name, a digest of everything that goes into the test."""
    commands = problem.inputs.generated
    shared: list[object] = [
        problem.test_files.raw,
        problem.task.input_file,
        problem.task.output_file,
    ]
    if commands and problem.has_answers:
        reference = answers.reference_of(problem)
        language = engine.languages.of_solution(reference, problem)
        shared.append(engine.fingerprint(engine.read(problem, reference), language))
    if problem.task.interactor and problem.checking.checker:  # the interactor writes the answer
        shared.append(_fingerprint(engine, problem, problem.task.interactor))
    generators = {command.path: command for command in commands.values()}
    code = {path: _fingerprint(engine, problem, helper) for path, helper in generators.items()}
    return {
        name: _digest(shared, code[command.path], command.args)
        for name, command in commands.items()
    }


def _rules_digest(engine: Engine, problem: Problem) -> str:
    """Returns a digest of everything that decides whether an input is valid."""
    format = problem.inputs.format.text if problem.inputs.format else None
    validators = []
    if problem.inputs.generated:
        validators = [
            (_fingerprint(engine, problem, helper), helper.protocol, helper.args, helper.tests)
            for helper in problem.inputs.validators
        ]
    conditions = [
        (subtask.tests, subtask.condition.text)
        for subtask in problem.scoring.subtasks
        if subtask.condition
    ]
    return _digest(format, validators, *conditions)


def _size_and_time(path: Path) -> tuple[int, int] | None:
    if not path.exists():
        return None
    status = path.stat()
    return status.st_size, status.st_mtime_ns


class _GeneratedTests:
    """A problem's generated tests as they are now, beside what the spec says they should be."""

    def __init__(
        self, engine: Engine, problem: Problem, recipes: dict[str, str], rules: str
    ) -> None:
        """An empty `rules` digest means that the tests need not keep the format."""
        self._engine = engine
        self._problem = problem
        self._recipes = recipes
        self._rules = rules
        self._record = generated.read_record(problem.tests_folder)

    def is_up_to_date(self) -> bool:
        has_same_names = self._record.keys() == self._recipes.keys()
        return has_same_names and all(map(self._is_validated, self._recipes))

    def update(self) -> list[str]:
        """Brings the files and the record up to date. Returns the names of the tests written."""
        self._remove_unlisted()
        stale = [name for name in self._recipes if not self._is_fresh(name)]
        unvalidated = [
            name for name in self._recipes if name not in stale and not self._is_validated(name)
        ]
        self._write_tests(stale)
        if unvalidated:
            self._validate_again(unvalidated)
        return stale

    def _files(self, name: str) -> list[Path]:
        """Returns the path of a test's input and, if the problem has answers, of its answer."""
        test = generated.planned_test(self._problem, name)
        return [path for path in (test.input, test.answer) if isinstance(path, Path)]

    def _stamp(self, name: str) -> str:
        return _digest(self._recipes[name], [_size_and_time(path) for path in self._files(name)])

    def _is_fresh(self, name: str) -> bool:
        return str(self._record.get(name)).startswith(self._stamp(name))

    def _is_validated(self, name: str) -> bool:
        """Says whether the test is fresh, and is known to keep today's rules."""
        return str(self._record.get(name)).startswith(self._stamp(name) + self._rules)

    def _save_record(self) -> None:
        generated.write_record(self._problem.tests_folder, self._record)

    def _remove_unlisted(self) -> None:
        folder = self._problem.tests_folder / generated.FOLDER
        for name in self._record.keys() - self._recipes.keys():
            if is_test_name(name):  # a damaged record must not lead outside the folder
                (folder / f"{name}.in").unlink(missing_ok=True)
                (folder / f"{name}.out").unlink(missing_ok=True)
            del self._record[name]
        self._save_record()

    def _write_tests(self, names: list[str]) -> None:
        self._engine.emit(Stage(f"generating tests of {self._problem.id}", len(names)))
        reference = None
        if names and self._problem.has_answers:
            reference = answers.build_reference(self._engine, self._problem)
        made = self._engine.map(partial(self._make, reference), names, ahead=1)
        for name, contents in zip(names, made, strict=True):
            self._store(name, dict(zip(self._files(name), contents, strict=True)))
            self._engine.emit(Advanced())

    def _make(self, reference: Runner | None, name: str) -> list[bytes]:
        """Returns a test's input and, if there is a `reference`, its answer."""
        from judge.authoring.generators import GeneratorRequest, generate

        generator = self._problem.inputs.generated[name]
        request = GeneratorRequest(seed_of(name))
        data = generate(self._engine, self._problem, generator, request).data
        test = TestCase(name, data)
        self._require_valid(test)
        if reference is None:
            return [data]
        return [data, answers.answer(reference, test)]

    def _store(self, name: str, files: dict[Path, bytes]) -> None:
        if name not in self._record:
            for path, content in files.items():
                if path.exists() and path.read_bytes() != content:
                    fix = "Move it out of generated/, or rename the test under 'generate:'."
                    raise UsageError("was not written by the judge, so it is left alone", fix, path)
        # Claim the name first, so that an interruption leaves no files that look like a person's.
        self._record[name] = ""
        self._save_record()
        for path, content in files.items():
            write_file(path, content)
        self._record[name] = self._stamp(name) + self._rules
        self._save_record()

    def _validate_again(self, names: list[str]) -> None:
        self._engine.emit(Stage(f"validating tests of {self._problem.id}"))
        tests = [generated.planned_test(self._problem, name) for name in names]
        list(self._engine.map(self._require_valid, tests))
        for name in names:
            self._record[name] = self._stamp(name) + self._rules
        self._save_record()

    def _require_valid(self, test: TestCase) -> None:
        from judge.authoring.validation import InputValidator

        validator = InputValidator(self._engine, self._problem)
        reason = validator.validation_error(test) if self._rules else validator.program_error(test)
        if reason:
            message = f"the generated test {test.name} is invalid: {reason}"
            generator = self._problem.inputs.generated[test.name]
            raise UsageError(message, "Correct the generator.", generator.path)

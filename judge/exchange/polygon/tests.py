"""Stores a Polygon package's tests, and makes those that a standard package leaves out.

A missing input is made by the generator in the test's attribute `cmd`. That prints the input or,
if the test has the attribute `from-file`, writes it to that file. A missing answer is made by the
main solution.
"""

import io
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from judge.authoring import answers
from judge.checking.protocols import Call
from judge.engine.engine import Engine
from judge.exchange.draft import Draft
from judge.exchange.polygon.package import PolygonPackage, PolygonTest
from judge.exchange.trial import with_generous_time
from judge.model.errors import UsageError
from judge.model.events import Advanced, Stage
from judge.model.problem import TestCase
from judge.model.programs import Helper

_GENERATOR_TIME_S = 60
_PLAIN_FILE_NAME = r"\w[\w.-]*"
_USE_FULL_PACKAGE = "Use a full package."


def store_tests(
    package: PolygonPackage, draft: Draft, tests: list[PolygonTest], engine: Engine
) -> None:
    """Stores every test. The programs must be added already."""
    needs_answers = "checker" in draft.spec or "interactor" not in draft.spec
    incomplete = []
    for test in tests:
        answer = test.answer if test.answer.is_file() else None
        if test.input.is_file() and (answer or not needs_answers):
            draft.add_test(test.name, test.input, answer)
        else:
            incomplete.append(test)
    if not incomplete:
        return
    engine.emit(Stage("making the missing tests", len(incomplete)))
    maker = _TestMaker(package, draft, engine, needs_answers=needs_answers)
    maker.add_generators(incomplete)
    list(engine.map(maker.make, _batches(incomplete)))
    draft.remark(f"{len(incomplete)} tests were completed by running the package's programs")


def _batches(tests: list[PolygonTest]) -> list[list[PolygonTest]]:
    """Groups the tests whose inputs are written by one run of a generator. Others stay alone."""
    batches: dict[str | tuple[str, ...], list[PolygonTest]] = {}
    for test in tests:
        if test.element.get("from-file") and not test.input.is_file():
            batches.setdefault(tuple(_generator_command(test)), []).append(test)
        else:
            batches[test.name] = [test]
    return list(batches.values())


def _generator_command(test: PolygonTest) -> list[str]:
    """Returns the generator's name and its arguments. The name is empty if there is none."""
    command = test.element.get("cmd", "")
    try:
        return shlex.split(command) or [""]
    except ValueError:  # a lone quote is a character like any other
        return command.split()


class _TestMaker:
    """Runs the package's generators and its main solution, to complete tests."""

    def __init__(
        self, package: PolygonPackage, draft: Draft, engine: Engine, *, needs_answers: bool
    ) -> None:
        self._package = package
        self._draft = draft
        self._engine = engine
        self._problem = with_generous_time(draft.save())
        self._generators: dict[str, Helper] = {}
        self._resources = {path.name: path.read_bytes() for path in package.shared_files()}
        self._reference = None
        if needs_answers:
            self._reference = answers.build_reference(engine, self._problem, _USE_FULL_PACKAGE)

    def add_generators(self, tests: list[PolygonTest]) -> None:
        """Copies the generators that these tests need into the draft."""
        wanted = {_generator_command(test)[0] for test in tests if not test.input.is_file()}
        for element in self._package.root.iterfind("files/executables/executable"):
            source = self._package.source(element)
            if source and source.stem in wanted:
                copy = self._draft.folder / self._draft.add_beside_spec(source)
                self._generators[source.stem] = Helper(copy, time_s=_GENERATOR_TIME_S)

    def make(self, batch: list[PolygonTest]) -> None:
        """Completes and stores the tests of one batch."""
        stored = batch[0].input
        inputs: Sequence[Path | bytes] = [stored] if stored.is_file() else self._generate(batch)
        self._draft.used.add(stored)
        for test, data in zip(batch, inputs, strict=True):
            answer = None
            if self._reference:
                answer = answers.answer(self._reference, TestCase(test.name, data))
            self._draft.add_test(test.name, data, answer)
            self._engine.emit(Advanced())

    def _generate(self, batch: list[PolygonTest]) -> list[bytes]:
        """Runs the batch's generator once, and returns the input of each test."""
        xml = self._package.xml
        program, *arguments = _generator_command(batch[0])
        file_names = _written_files(batch)
        are_plain = all(re.fullmatch(_PLAIN_FILE_NAME, name) for name in file_names)
        if program not in self._generators or not are_plain:
            raise UsageError(f"test {batch[0].name} is missing", _USE_FULL_PACKAGE, xml)
        generator = self._engine.build_helper(self._problem, self._generators[program])
        resources = {name: io.BytesIO(content) for name, content in self._resources.items()}
        wanted = tuple(dict.fromkeys(each for name in file_names for each in _spellings(name)))
        with generator.run(Call(tuple(arguments), resources, collect=wanted)) as outcome:
            if not outcome.succeeded:
                raise UsageError(str(generator.fault(outcome)), path=xml)
            if not file_names:
                return [outcome.stdout.read()]
            inputs = []
            for name in file_names:
                written = [each for each in _spellings(name) if each in outcome.files]
                if not written:
                    raise UsageError(f"{program} wrote no file '{name}'", _USE_FULL_PACKAGE, xml)
                inputs.append(outcome.files[written[0]].read())
            return inputs


def _written_files(batch: list[PolygonTest]) -> tuple[str, ...]:
    """Returns the files that the batch's generator writes. There are none if it prints its test."""
    names = [test.element.get("from-file") for test in batch]
    return tuple(name for name in names if name)


def _spellings(file_name: str) -> tuple[str, ...]:
    """Returns the names under which Polygon looks for a generator's file, in its order."""
    return file_name, f"0{file_name}", f"00{file_name}"

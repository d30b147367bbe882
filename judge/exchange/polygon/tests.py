"""Stores a Polygon package's tests, and makes those that a standard package leaves out."""

import io
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from judge.authoring import answers
from judge.checking.protocols import Call
from judge.engine.engine import Engine
from judge.exchange.draft import Draft
from judge.exchange.notes import (
    Remark,
)
from judge.exchange.polygon.package import Package, Test
from judge.exchange.polygon.programs import shared_files
from judge.exchange.trial import unhurried
from judge.model.errors import UsageError
from judge.model.events import Advanced, Stage
from judge.model.problem import TestCase
from judge.model.programs import Helper


class _Maker:
    def __init__(self, package: Package, draft: Draft, engine: Engine, answered: bool) -> None:
        self._package = package
        self._draft = draft
        self._engine = engine
        self._problem = problem = unhurried(draft.save())
        self._generators: dict[str, Helper] = {}
        self._resources = {path.name: path.read_bytes() for path in shared_files(package)}
        self._reference = (
            answers.build_reference(engine, problem, "Use a full package.") if answered else None
        )

    def add_generators(self, tests: list[Test]) -> None:
        wanted = {_command(test)[0] for test in tests if not test.input.is_file()}
        for element in self._package.root.iterfind("files/executables/executable"):
            path = self._package.source(element)
            if path and path.stem in wanted:
                copy = self._draft.folder / self._draft.add_beside_spec(path)
                self._generators[path.stem] = Helper(copy, time_s=60)

    def make(self, tests: list[Test]) -> None:
        """Stores tests that share one run of a generator, or a single test."""
        stored = tests[0].input
        inputs: Sequence[Path | bytes] = [stored] if stored.is_file() else self._generated(tests)
        self._draft.used.add(stored)
        for test, data in zip(tests, inputs, strict=True):
            answer = (
                answers.answer(self._reference, TestCase(test.name, data))
                if self._reference
                else None
            )
            self._draft.add_test(test.name, data, answer)
            self._engine.emit(Advanced())

    def _generated(self, tests: list[Test]) -> list[bytes]:
        xml = self._package.xml
        program, *arguments = _command(tests[0])
        names = tuple(name for test in tests if (name := test.element.get("from-file")))
        if program not in self._generators or not all(re.fullmatch(r"\w[\w.-]*", n) for n in names):
            raise UsageError(f"test {tests[0].name} is missing", "Use a full package.", xml)
        generator = self._engine.build_helper(self._problem, self._generators[program])
        files = {name: io.BytesIO(content) for name, content in self._resources.items()}
        call = Call(tuple(arguments), files, collect=names)
        with generator.run(call) as outcome:
            if not outcome.succeeded:
                raise UsageError(str(generator.fault(outcome)), path=xml)
            for name in set(names) - set(outcome.files):
                raise UsageError(f"{program} wrote no file '{name}'", "Use a full package.", xml)
            return [outcome.files[name].read() for name in names] or [outcome.stdout.read()]


def _command(test: Test) -> list[str]:
    command = test.element.get("cmd", "")
    try:
        return shlex.split(command) or [""]
    except ValueError:  # a lone quote is a character like any other
        return command.split()


def store_tests(package: Package, draft: Draft, tests: list[Test], engine: Engine) -> None:
    answered = "checker" in draft.spec or "interactor" not in draft.spec
    batches: dict[object, list[Test]] = {}
    for test in tests:
        has_input, has_answer = test.input.is_file(), test.answer.is_file()
        if has_input and (has_answer or not answered):
            draft.add_test(test.name, test.input, test.answer if has_answer else None)
        else:
            shared = not has_input and test.element.get("from-file")
            batches.setdefault(tuple(_command(test)) if shared else test.name, []).append(test)
    if incomplete := [test for batch in batches.values() for test in batch]:
        engine.emit(Stage("making the missing tests", len(incomplete)))
        maker = _Maker(package, draft, engine, answered)
        maker.add_generators(incomplete)
        list(engine.map(maker.make, batches.values()))
        note = f"{len(incomplete)} tests were completed by running the package's programs"
        draft.notes.append(Remark(note))

"""Adds a test to a problem, and tries the stored solutions on it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from judge.app.session import Session
from judge.authoring import answers
from judge.authoring.placement import names_in_subtasks
from judge.authoring.validation import InputValidator
from judge.engine.judging import judge_all
from judge.model.errors import UsageError
from judge.model.events import Listener, Notice
from judge.model.job import Job, Options
from judge.model.problem import Problem, TestCase
from judge.model.results import SolutionResult
from judge.workspace import store, text
from judge.workspace.spec import is_test_name


class NewTest(NamedTuple):
    """A test to add. Each part is a file to copy, or its content."""

    input: Path | bytes
    answer: Path | bytes | None = None
    """Without one, the reference answers."""
    name: str | None = None


class AddedTest(NamedTuple):
    test: TestCase
    answer: bytes | None
    results: Iterator[SolutionResult]
    """Those of the stored solutions, which are judged as they are asked for."""


def check_request(problem: Problem, name: str | None, has_answer: bool) -> None:
    """Raises the UsageErrors that are known before anyone has pasted a test."""
    if name is not None:
        store.check_new_name(problem, store.with_prefix(problem, name.removesuffix(".in")))
    if problem.has_answers and not (has_answer or problem.checking.answers_optional):
        answers.reference_of(problem, "Give the answer with --output FILE.")


def add_test(
    session: Session, problem: Problem, new: NewTest, options: Options, on_event: Listener
) -> AddedTest:
    """Validates the input, answers it if need be, stores it, and judges the solutions on it."""
    check_request(problem, new.name, new.answer is not None)
    source = new.input if isinstance(new.input, Path) else None
    data = _content(problem, new.input)
    if not (data or source):
        raise UsageError("the input is empty", "Pipe or paste it, or give --input FILE.")
    answer = None if new.answer is None else _content(problem, new.answer)
    draft = TestCase(_name(problem, new), data)
    with session.engine(on_event, options) as engine:
        validator = InputValidator(engine, problem)
        if invalid := engine.call(lambda: validator.validation_error(draft)):
            raise UsageError(f"invalid input: {invalid}", "Correct it; nothing was added.", source)
        if new.name is None and (names := names_in_subtasks(validator, problem, draft.name, data)):
            new = new._replace(name=store.free_name(problem, names[0], always_number=False))
        if answer is None and problem.has_answers and problem.solution_rules.reference:
            reference = answers.build_reference(engine, problem)
            answer = engine.call(lambda: answers.answer(reference, draft))
        if twin := store.same_input(problem, data):
            engine.warn(f"this input is already a test: {twin}")
        if problem.test_files.origin and any(
            isinstance(each.input, bytes) for each in problem.tests
        ):
            origin = problem.test_files.origin
            engine.emit(Notice(f"the tests of {origin} are copied to files too, which come first"))
        test = store.add_test(problem, lambda: _name(problem, new), data, answer)
    jobs = [Job(replace(problem, tests=(test,)), each) for each in problem.solutions]

    def results() -> Iterator[SolutionResult]:
        with session.engine(on_event, options) as engine:
            yield from judge_all(engine, jobs)

    return AddedTest(test, answer, results())


def _content(problem: Problem, part: Path | bytes) -> bytes:
    if isinstance(part, bytes):
        return text.as_test_data(part, problem, None)
    return text.as_test_data(text.read_file(part), problem, part)


def _name(problem: Problem, new: NewTest) -> str:
    if new.name is not None:
        return store.with_prefix(problem, new.name.removesuffix(".in"))
    path = new.input
    is_file = isinstance(path, Path) and path.is_file() and path.parts[:2] != ("/", "dev")
    if isinstance(path, Path) and is_file and is_test_name(path.stem):
        return store.free_name(problem, path.stem, always_number=False)
    return store.free_name(problem, problem.test_files.prefix[:-1] or "added")

"""Adds a test to a problem, and tries the stored solutions on it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from judge.app.session import Session
from judge.authoring import answers
from judge.authoring.placement import names_in_subtasks
from judge.authoring.validation import InputValidator
from judge.engine.engine import Engine
from judge.engine.judging import judge_all
from judge.model.errors import UsageError
from judge.model.events import Listener, Notice
from judge.model.job import Job, Options
from judge.model.problem import Problem, TestCase
from judge.model.results import SolutionResult
from judge.workspace import store, text
from judge.workspace.namings import is_test_name


class NewTest(NamedTuple):
    """A test to add. Its input and its answer are each a file to copy, or the content itself."""

    input: Path | bytes
    answer: Path | bytes | None = None
    """The expected output. If None, the reference solution is run to produce it."""
    name: str | None = None
    """The name to store it under. If None, a free one is chosen."""

    @property
    def input_file(self) -> Path | None:
        return self.input if isinstance(self.input, Path) else None


class AddedTest(NamedTuple):
    """A test that has been stored."""

    test: TestCase
    answer: bytes | None
    """The content of its answer file, if it has one."""
    results: Iterator[SolutionResult]
    """The results of the problem's solutions on it. Judging starts when the first is asked for."""


def check_request(problem: Problem, name: str | None, has_answer: bool) -> None:
    """Raises UsageError if the name is unusable, or if nothing can give the answer.

    A front end calls this first, so that nobody pastes a test only to have it refused.
    """
    if name is not None:
        store.check_new_name(problem, _full_name(problem, name))
    needs_answer = problem.has_answers and not problem.checking.answers_optional
    if needs_answer and not has_answer:
        answers.reference_of(problem, "Give the answer with --output FILE.")


def add_test(
    session: Session, problem: Problem, new: NewTest, options: Options, on_event: Listener
) -> AddedTest:
    """Validates the input, answers it if need be, stores it, and judges the solutions on it."""
    check_request(problem, new.name, has_answer=new.answer is not None)
    data = _content(problem, new.input)
    if not data and new.input_file is None:
        raise UsageError("the input is empty", "Pipe or paste it, or give --input FILE.")
    answer = None if new.answer is None else _content(problem, new.answer)
    draft = TestCase(_choose_name(problem, new), data)

    with session.engine(on_event, options) as engine:
        validator = InputValidator(engine, problem)
        fault = engine.run_on_a_worker(lambda: validator.validation_error(draft))
        if fault:
            fix = "Correct it; nothing was added."
            raise UsageError(f"invalid input: {fault}", fix, new.input_file)
        if new.name is None:
            new = new._replace(name=_name_in_subtask(validator, problem, draft.name, data))
        if answer is None:
            answer = _answer_of_reference(engine, problem, draft)
        _tell_of_existing_tests(engine, problem, data)
        # The name is chosen again at the moment of writing, in case it has been taken since.
        test = store.add_test(problem, lambda: _choose_name(problem, new), data, answer)

    results = _judge_solutions(session, replace(problem, tests=(test,)), options, on_event)
    return AddedTest(test, answer, results)


def _content(problem: Problem, part: Path | bytes) -> bytes:
    """Returns an input or an answer in the form in which it will be stored."""
    if isinstance(part, bytes):
        return text.as_test_data(part, problem, None)
    return text.as_test_data(text.read_file(part), problem, part)


def _answer_of_reference(engine: Engine, problem: Problem, test: TestCase) -> bytes | None:
    """Runs the reference on the test. Returns None if there is none, or no use for an answer."""
    if not (problem.has_answers and problem.solution_rules.reference):
        return None
    reference = answers.build_reference(engine, problem)
    return engine.run_on_a_worker(lambda: answers.answer(reference, test))


def _tell_of_existing_tests(engine: Engine, problem: Problem, data: bytes) -> None:
    """Tells if the input is a test already, and if an editor's tests will now become files."""
    duplicate = store.same_input(problem, data)
    if duplicate:
        engine.warn(f"this input is already a test: {duplicate}")
    origin = problem.test_files.origin
    if origin and any(isinstance(test.input, bytes) for test in problem.tests):
        engine.emit(Notice(f"the tests of {origin} are copied to files too, which come first"))


def _judge_solutions(
    session: Session, problem: Problem, options: Options, on_event: Listener
) -> Iterator[SolutionResult]:
    jobs = [Job(problem, solution) for solution in problem.solutions]
    with session.engine(on_event, options) as engine:
        yield from judge_all(engine, jobs)


def _choose_name(problem: Problem, new: NewTest) -> str:
    """Returns the name that was asked for, or else the input file's, or else a numbered one."""
    if new.name is not None:
        return _full_name(problem, new.name)
    if new.input_file and _can_lend_its_name(new.input_file):
        return store.free_name(problem, new.input_file.stem, always_number=False)
    # A prefix ends in a separator, as `a-` does, and the numbering adds its own.
    stem = problem.test_files.prefix[:-1] or "added"
    return store.free_name(problem, stem)


def _full_name(problem: Problem, name: str) -> str:
    """Turns a name as the user typed it into the one that the test is stored under."""
    return store.with_prefix(problem, name.removesuffix(".in"))


def _can_lend_its_name(path: Path) -> bool:
    """Says whether a test can be named after this file. A pipe or `/dev/stdin` will not do."""
    return path.is_file() and not path.is_relative_to("/dev") and is_test_name(path.stem)


def _name_in_subtask(
    validator: InputValidator, problem: Problem, name: str, data: bytes
) -> str | None:
    """Returns a free name that puts the input in a subtask that it fits, if there is one."""
    names = names_in_subtasks(validator, problem, name, data)
    if not names:
        return None
    return store.free_name(problem, names[0], always_number=False)

"""Loads a contest's problems, and changes their tests for the jury."""

import threading
import time
from collections.abc import Sequence
from pathlib import Path

from judge.app.add_test import NewTest, add_test
from judge.app.problems import Wanted, load_problem, require_tests
from judge.app.session import Session
from judge.authoring.generated_tests import refresh
from judge.authoring.statement.page import STYLE_SHEET as STYLE_SHEET  # for the front end
from judge.authoring.statement.page import article
from judge.authoring.validation import InputValidator
from judge.contest.problems import ContestProblem, without_hidden_tests
from judge.files import locked, write_file
from judge.model.errors import UsageError
from judge.model.events import Listener
from judge.model.job import Options
from judge.model.names import letter_at
from judge.model.problem import Problem, TestCase
from judge.workspace import text

LARGEST_EDITED_BYTES = 100_000

_REPLACED_TESTS = "replaced-tests"


class ProblemKeeper:
    """Reads and writes the workspace on behalf of one contest. Its methods raise UsageError."""

    def __init__(
        self,
        session: Session,
        problem_ids: Sequence[str],
        secrets: Sequence[Path],
        data: Path,
        on_event: Listener,
    ) -> None:
        """`secrets` are the contest's own files, which no program may read."""
        self._session = session
        self._problem_ids = problem_ids
        self._secrets = secrets
        self._data = data
        self._on_event = on_event
        self._lock = threading.Lock()

    def load(self, problem_id: str) -> ContestProblem:
        """Reads a problem as it is now, and checks that it can be judged."""
        problem = load_problem(self._session, problem_id, Wanted(), self._on_event)
        require_tests(problem)
        problem = problem.hiding(self._secrets)
        position = self._problem_ids.index(problem_id)
        with self._session.engine(self._on_event, Options(for_pages=True)) as engine:
            refresh(engine, problem)
            title, statement = article(engine, problem, position)
        public = without_hidden_tests(problem)
        return ContestProblem(letter_at(position), title, statement, problem, public)

    def correct_test(self, problem: Problem, test: TestCase, data: str, answer: str) -> None:
        """Replaces a test's input and answer. The old files are kept in the contest's data."""
        obstacle = obstacle_to_editing(problem, test)
        if obstacle:
            raise UsageError(f"This test cannot be changed here, since {obstacle}.")
        new = TestCase(test.name, _as_file(data), _as_file(answer))
        with self._session.engine(self._on_event) as engine:
            validator = InputValidator(engine, problem)
            fault = engine.run_on_a_worker(lambda: validator.validation_error(new))
        if fault:
            raise UsageError(f"The input is invalid: {fault}")
        with self._lock, locked(problem.tests_folder):
            backup = self._data / _REPLACED_TESTS / str(time.time_ns()) / problem.id
            for path, content in ((test.input, new.input), (test.answer, new.answer)):
                if isinstance(path, Path) and isinstance(content, bytes):
                    write_file(backup / path.relative_to(problem.tests_folder), path.read_bytes())
                    write_file(path, content)

    def add_test(self, problem: Problem, data: str) -> TestCase:
        """Stores an input as a new test, with the reference's answer."""
        new = NewTest(_as_file(data))
        return add_test(self._session, problem, new, Options(), self._on_event).test


def obstacle_to_editing(problem: Problem, test: TestCase) -> str | None:
    """Returns why a test must be changed in the workspace and not in a form, or None."""
    if test.name in problem.inputs.generated:
        return "its generator writes it"
    if problem.test_files.raw:
        return "its bytes must stay exactly as they are"
    for part in (test.input, test.answer):
        if isinstance(part, Path) and part.stat().st_size > LARGEST_EDITED_BYTES:
            return "it is too large"
        if not text.is_utf8([text.read_test_file(part, problem)]):
            return "it is not UTF-8"
    return None


def start_of(problem: Problem, part: Path | bytes | None) -> str:
    """Returns as much of a test's input or answer as a page can hold."""
    with text.open_test_file(part, problem) as file:
        return file.read(LARGEST_EDITED_BYTES).decode(errors="replace")


def sample_files(problem: Problem) -> list[tuple[str, bytes]]:
    """Returns the name and the content of each sample's input and answer."""
    files = []
    for test in problem.tests:
        for extension, part in (("in", test.input), ("out", test.answer)):
            if test.is_sample and part is not None:
                files.append((f"{test.name}.{extension}", text.read_test_file(part, problem)))
    return files


def _as_file(typed: str) -> bytes:
    """Returns the text of a form, whose lines end in CRLF, as the content of a test's file."""
    content = text.clean(typed.encode())
    return content if content.endswith(b"\n") or not content else content + b"\n"

"""A setter's use cases: writing the generated tests, auditing a problem, and its statement."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from judge.app.problems import require_tests
from judge.app.session import Session
from judge.audit.auditor import Auditor
from judge.audit.findings import Audit as Audit  # the front ends take it from here
from judge.authoring import repeatability
from judge.authoring.answers import answer_stored_inputs
from judge.authoring.generated_tests import refresh
from judge.authoring.validation import InputValidator
from judge.files import write_file
from judge.model.errors import UsageError
from judge.model.events import Listener
from judge.model.job import Options
from judge.model.names import is_sample
from judge.model.problem import Problem
from judge.workspace.warnings import listed

if TYPE_CHECKING:
    from judge.authoring.statement.page import TemplateValues

_LISTED_TESTS = 3


class GenerateResult(NamedTuple):
    """The names of the tests whose files `generate` wrote."""

    written: list[str]
    """The tests under `generate:` that were missing or stale."""
    answered: list[str]
    """The stored inputs that had no answer."""


class AuditRequest(NamedTuple):
    """How a problem is to be audited."""

    seed: int
    seconds: float
    """The time after which no new work is begun."""
    fix: bool


class StatementRequest(NamedTuple):
    """Where statements are to be written, and how."""

    path: Path
    """The page or the PDF to write. Its extension says which."""
    language: str | None = None
    title: str = ""
    """The title of a booklet."""

    def check(self) -> None:
        """Raises UsageError if the path is of no kind that can be written."""
        if self.path.suffix.lower() not in (".html", ".htm", ".pdf"):
            fix = "End its name in one of those."
            raise UsageError("is neither .html nor .pdf", fix, self.path)


def generate(
    session: Session, problem: Problem, options: Options, on_event: Listener
) -> GenerateResult:
    """Writes the generated tests and the missing answers, and warns of faulty tests."""
    with session.engine(on_event, options) as engine:
        written = refresh(engine, problem)
        for path, tests in repeatability.unrepeatable_tests(engine, problem).items():
            names = listed(tests, _LISTED_TESTS)
            engine.warn(
                f"{problem.id}: {path.name} does not repeat its output for the same seed, so "
                f"every checkout gets another {names}. {repeatability.REMEDY}"
            )
        invalid = dict(InputValidator(engine, problem).invalid_stored_tests())
        for test, reason in invalid.items():
            engine.warn(f"{problem.id}: the test {test} is invalid: {reason}")
        return GenerateResult(written, answer_stored_inputs(engine, problem, invalid))


def audit(
    session: Session, problem: Problem, request: AuditRequest, options: Options, on_event: Listener
) -> Audit:
    """Finds what the problem's tests miss. With `fix`, it adds the tests that it can."""
    has_subtasks_to_fill = any(subtask.condition for subtask in problem.scoring.subtasks)
    if not has_subtasks_to_fill or problem.task.lacks_interactor:
        require_tests(problem)
    with session.engine(on_event, options) as engine:
        return Auditor(engine, problem, request.seed, request.seconds, fix=request.fix).run()


def statement_entry(
    session: Session,
    problem: Problem,
    position: int | None,
    request: StatementRequest,
    on_event: Listener,
) -> "TemplateValues":
    """Prepares one statement. `position` is its index in a booklet, or None if it stands alone."""
    from judge.authoring.statement.page import template_values

    with session.engine(on_event, Options(for_pages=True)) as engine:
        if any(map(is_sample, problem.inputs.generated)):
            refresh(engine, problem)
        return template_values(engine, problem, position, request.language)


def write_statements(entries: Sequence["TemplateValues"], request: StatementRequest) -> None:
    """Writes prepared statements as one page or PDF."""
    from judge.authoring.statement.page import render
    from judge.authoring.statement.pdf import as_pdf

    content = render(entries, request.title)
    if request.path.suffix.lower() == ".pdf":
        content = as_pdf(content)
    write_file(request.path, content)

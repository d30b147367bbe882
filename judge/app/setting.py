"""A setter's use cases: writing the generated tests, auditing a problem, and its statement."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from judge.app.session import Session
from judge.audit.auditor import Auditor
from judge.audit.findings import Audit
from judge.authoring.answers import answer_stored_inputs
from judge.authoring.generated_tests import refresh
from judge.authoring.validation import InputValidator
from judge.files import write_file
from judge.model.errors import UsageError
from judge.model.events import Listener
from judge.model.job import Options
from judge.model.names import is_sample
from judge.model.problem import Problem


class StatementRequest(NamedTuple):
    path: Path
    language: str | None = None
    title: str = ""


def generate(
    session: Session, problem: Problem, options: Options, on_event: Listener
) -> tuple[list[str], list[str]]:
    """Returns the generated tests that it wrote, and the stored inputs that it answered."""
    with session.engine(on_event, options) as engine:
        written = refresh(engine, problem)
        invalid = dict(InputValidator(engine, problem).invalid_stored_tests())
        for test, why in invalid.items():
            engine.warn(f"{problem.id}: the test {test} is invalid: {why}")
        return written, answer_stored_inputs(engine, problem, invalid)


def audit(
    session: Session, problem: Problem, seed: int, fix: bool, options: Options, on_event: Listener
) -> Audit:
    """Finds what the problem's tests miss. With `fix`, it adds the tests that it can."""
    with session.engine(on_event, options) as engine:
        return Auditor(engine, problem, seed, fix).run()


def statement(
    session: Session, problems: Sequence[Problem], request: StatementRequest, on_event: Listener
) -> None:
    """Writes the statements as one page or PDF."""
    from judge.authoring.statement.page import page
    from judge.authoring.statement.pdf import as_pdf

    kind = request.path.suffix.lower()
    if kind not in (".html", ".htm", ".pdf"):
        raise UsageError("is neither .html nor .pdf", "End its name in one of those.", request.path)
    with session.engine(on_event) as engine:
        for problem in problems:
            if any(map(is_sample, problem.generate)):
                refresh(engine, problem)
        content = page(engine, problems, request.language, request.title)
    write_file(request.path, as_pdf(content) if kind == ".pdf" else content)

"""A setter's use cases: writing the generated tests, and auditing a problem."""

from judge.app.session import Session
from judge.audit.auditor import Auditor
from judge.audit.findings import Audit
from judge.authoring.generated_tests import refresh
from judge.authoring.validation import InputValidator
from judge.model.events import Listener
from judge.model.job import Options
from judge.model.problem import Problem


def generate(session: Session, problem: Problem, options: Options, on_event: Listener) -> list[str]:
    """Writes the tests that are missing or stale, and returns their names."""
    with session.engine(on_event, options) as engine:
        written = refresh(engine, problem)
        for test, invalid in InputValidator(engine, problem).invalid_stored_tests():
            engine.warn(f"{problem.id}: the test {test} is invalid: {invalid}")
    return written


def audit(
    session: Session, problem: Problem, seed: int, fix: bool, options: Options, on_event: Listener
) -> Audit:
    """Finds what the problem's tests miss. With `fix`, it adds the tests that it can."""
    with session.engine(on_event, options) as engine:
        return Auditor(engine, problem, seed, fix).run()

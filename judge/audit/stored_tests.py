"""Checks that each stored test is valid, distinct, and answered as the reference answers it."""

from pathlib import Path

from judge.audit.budget import Budget
from judge.audit.corpus import CorpusEntry
from judge.audit.findings import AuditLog, DuplicateTest, Finding, InvalidTest, ReferenceFailsTest
from judge.audit.suite import Suite
from judge.authoring.validation import InputValidator
from judge.engine.engine import Engine
from judge.engine.runner import Runner
from judge.format.validate.validator import Reached
from judge.model.errors import JudgeError
from judge.model.events import Advanced, Stage
from judge.model.problem import TestCase
from judge.model.units import count_of
from judge.model.verdict import Verdict


def check(
    engine: Engine, suite: Suite, reference: Runner | None, log: AuditLog, budget: Budget
) -> Reached:
    """Logs the faulty tests, and puts the others in `suite.sound`.

    Returns the bounds of the format that the valid tests reach.
    """
    problem = suite.problem
    validator = InputValidator(engine, problem)
    if validator.format is None:
        subject = "bounds" if problem.inputs.validators else "inputs and bounds"
        log.skip(subject, "add 'input:' to the spec")
    if reference is None:
        log.skip("answers and mutants", "there is no reference")

    reached: Reached = set()

    def examine(test: TestCase) -> Finding | CorpusEntry:
        engine.emit(Advanced())
        reason = validator.validation_error(test, reached)
        if reason:
            return InvalidTest(test.name, reason)
        if reference is None:
            return CorpusEntry(test, size=0, seconds=0)
        return _run_reference(reference, test)

    engine.emit(Stage(f"{problem.id}: checking the stored tests", len(problem.tests)))
    outcomes = list(engine.map(examine, budget.timely(problem.tests), ahead=2))
    for outcome in outcomes:
        if isinstance(outcome, CorpusEntry):
            suite.sound.append(outcome)
        else:
            log.add(outcome)
    if len(outcomes) < len(problem.tests):
        log.skip_for_time(count_of(len(problem.tests) - len(outcomes), "stored test"))
    log.extend(DuplicateTest(name, original) for name, original in suite.duplicates())
    return reached


def _run_reference(reference: Runner, test: TestCase) -> Finding | CorpusEntry:
    result = reference.judge(test)
    if result.verdict is Verdict.JE:
        raise JudgeError(f"on {test.name}, {result.message}")
    if result.verdict is not Verdict.AC:
        return ReferenceFailsTest(result.verdict, test.name, result.message)
    size = test.input.stat().st_size if isinstance(test.input, Path) else 0
    return CorpusEntry(test, size, result.time_s)

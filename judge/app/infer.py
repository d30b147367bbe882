"""The use case of `infer`: guessing the input format from the tests."""

from typing import NamedTuple

from judge.app.session import Session
from judge.authoring.samples import source_texts, stored_inputs
from judge.format.infer.clues import clues_in
from judge.format.infer.draft import narrow_draft
from judge.model.errors import UsageError
from judge.model.problem import Problem
from judge.model.units import MIB
from judge.workspace.text import read_test_file

_MOST_BYTES = 16 * MIB
"""How much of the smallest tests is loaded."""


class Inferred(NamedTuple):
    """A draft of the input format, and the reasons to doubt it."""

    text: str
    unchecked_tests: int
    """How many tests were skimmed or left out, and so may break the draft."""
    is_shapeless: bool


def infer(session: Session, problem: Problem) -> Inferred:
    """Returns a draft of the input format, which stays inside what the tests show."""
    inputs = [read_test_file(test.input, problem) for test in stored_inputs(problem, _MOST_BYTES)]
    draft = narrow_draft(inputs, clues_in(source_texts(session.languages(), problem)))
    if draft is None:
        raise no_format_error(problem, _MOST_BYTES)
    return Inferred(draft.text, len(problem.tests) - draft.checked_inputs, draft.is_shapeless)


def no_format_error(problem: Problem, most_bytes: int) -> UsageError:
    """Says why the smallest tests, of so many bytes in all, gave no draft."""
    if not problem.tests:
        reason = "it has no tests to guess from"
    elif not stored_inputs(problem, most_bytes):
        reason = f"it has no test of up to {most_bytes // MIB} MiB to guess from"
    else:
        reason = "its tests fit no shape that the judge knows"
    fix = "Describe it with --format 'n: 1..100', or give stress a --generator FILE."
    return UsageError(f"nothing says what an input of {problem.id} looks like, and {reason}", fix)

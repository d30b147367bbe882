"""The process that runs one stress test for a contest. `searches` starts it.

It reads a pickled `SearchOrder` from standard input, and writes the pickled findings.
"""

import os
import pickle
import sys
from pathlib import Path
from typing import NamedTuple

from judge.app.session import Session
from judge.contest.records import Finding
from judge.model.errors import JudgeError, UsageError
from judge.model.events import ignore
from judge.model.job import Options
from judge.model.problem import Problem
from judge.model.programs import Solution
from judge.model.results import StressResult

_LOWEST_PRIORITY = 19
_SEED = 1
_LEAST_SECONDS, _SECONDS_EACH, _MOST_SECONDS = 10, 2, 120
_KEPT_BYTES = 64 * 1024


class SearchOrder(NamedTuple):
    """What to search for."""

    problem: Problem
    """A problem without its hidden tests, or one of those could come back as the counterexample."""
    solutions: dict[int, Solution]
    """The programs, by the ids of their judgements."""
    workspace: Path
    sandbox: bool
    encoding: str | None


def main() -> None:
    os.nice(_LOWEST_PRIORITY)
    order: SearchOrder = pickle.load(sys.stdin.buffer)
    with Session(1, order.sandbox, order.workspace, order.encoding) as session:
        try:
            findings = _search(session, order)
        except (UsageError, JudgeError) as error:
            findings = [Finding(judgement, error=str(error)) for judgement in order.solutions]
    pickle.dump(findings, sys.stdout.buffer)


def _search(session: Session, order: SearchOrder) -> list[Finding]:
    # The server imports this module for `SearchOrder`, and has no use for these.
    from judge.app.joint_stress import stress_jointly
    from judge.app.stress import StressRequest, stress

    first, *others = order.solutions.values()
    seconds = min(max(_LEAST_SECONDS, _SECONDS_EACH * len(order.solutions)), _MOST_SECONDS)
    request = StressRequest(order.problem, first, _SEED, seconds, others=tuple(others))
    if not others:
        [judgement] = order.solutions
        return [_finding(judgement, stress(session, request, Options(), ignore))]
    joint = stress_jointly(session, request, Options(), ignore)
    return [
        Finding(judgement, error=str(each.error))
        if each.error
        else _finding(judgement, each.result)
        for judgement, each in zip(order.solutions, joint.findings, strict=True)
    ]


def _finding(judgement: int, result: StressResult) -> Finding:
    found = result.counterexample
    if found is None:
        error = "" if result.compared else "there is no reference, so no answer was compared"
        return Finding(judgement, result.distinct, error)
    dialogue = found.result.evidence.dialogue if found.result.evidence else ()
    return Finding(
        judgement,
        result.distinct,
        verdict=found.result.verdict.value,
        message=found.result.message,
        input=_kept(found.input),
        expected=_kept(found.expected),
        output="\n".join(dialogue) or _kept(found.output),
        is_cut=max(len(found.input), len(found.expected)) > _KEPT_BYTES,
        is_guess=result.inferred and not (result.validated or result.is_stored_test),
    )


def _kept(content: bytes) -> str:
    return content[:_KEPT_BYTES].decode(errors="backslashreplace")

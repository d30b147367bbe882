"""Chooses the rules by which a Kattis package's groups become scored parts."""

import math
from dataclasses import replace

from judge.engine.engine import Engine
from judge.exchange.draft import Draft
from judge.exchange.kattis.reader import legacy_scores
from judge.exchange.kattis.reader.contents import PackageContents
from judge.exchange.kattis.reader.modern_scores import modern_parts
from judge.exchange.kattis.reader.parts import ScoredPart
from judge.exchange.kattis.reader.tests import as_test
from judge.exchange.notes import Consequence
from judge.exchange.trial import points_given
from judge.model.checking import Override
from judge.model.problem import Problem


def scored_parts(
    package: PackageContents, draft: Draft, accepted: list[str], engine: Engine
) -> list[ScoredPart]:
    """Returns the parts, or none for a pass-fail problem. It may run the `accepted` solutions."""
    if not package.is_scored:
        return []
    if not package.uses_legacy_scoring:
        return modern_parts(
            package.data,
            is_2023=package.version.startswith("2023"),
            has_partial_scores=package.has_partial_scores,
        )
    if not package.has_partial_scores:
        return legacy_scores.fixed_parts(package.data)
    measured = _measure_parts(package, draft, accepted, engine)
    if measured is not None:
        return measured
    draft.lose(
        "no accepted submission shows what a full score is, and the most that the validator "
        "may give each test is taken from 'accept_score' and 'range'",
        Consequence.SCORES_MAY_DIFFER,
    )
    return legacy_scores.deduced_parts(package.data)


def _measure_parts(
    package: PackageContents, draft: Draft, accepted: list[str], engine: Engine
) -> list[ScoredPart] | None:
    """Learns what a legacy validator's scores are out of, by running accepted solutions."""
    has_full_score = math.isfinite(legacy_scores.full_score(package.data))
    if package.validator_must_score and not has_full_score:
        return None  # there is nothing to compare a solution's total with
    for solution in accepted:
        earned = points_given(engine, _problem_in_place(package, draft), solution)
        if earned is None:
            continue
        if earned:
            parts = legacy_scores.measured_parts(package.data, earned)
            if parts:
                return parts
        elif not package.validator_must_score:  # it turns out to give no scores
            return legacy_scores.fixed_parts(package.data)
    return None


def _problem_in_place(package: PackageContents, draft: Draft) -> Problem:
    """Returns the draft's problem with the package's own cases, since no test is stored yet."""
    by_arguments: dict[tuple[str, ...], list[str]] = {}
    for case in package.cases:
        by_arguments.setdefault(package.output_arguments(case), []).append(case.name)
    overrides = tuple(Override(tuple(names), args=args) for args, names in by_arguments.items())
    problem = draft.save()
    tests = tuple(as_test(case, needs_answer=not package.is_interactive) for case in package.cases)
    return replace(problem, tests=tests, checking=problem.checking._replace(overrides=overrides))

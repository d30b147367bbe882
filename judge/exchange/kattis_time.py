"""The time limit of a Kattis package: as stated, or as the format's rule infers it."""

import math
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from judge.engine.engine import Engine, Job
from judge.exchange.draft import Draft
from judge.exchange.kattis_data import Settings, number
from judge.model.errors import UsageError
from judge.model.events import Stage
from judge.model.units import parse_seconds
from judge.model.verdict import Verdict

_MEASURING_LIMIT_S = 60.0
_SIDE_FILES = {
    ".timelimit": r"(\S+)",
    "domjudge-problem.ini": r"""(?m)^\s*timelimit\s*=\s*['"]?([^'"\s]+)""",
}


def stated_limit(package: Path, limits: Settings) -> float | None:
    if "time_limit" in limits:
        return limits["time_limit"].parsed(parse_seconds)
    for name, pattern in _SIDE_FILES.items():
        path = package / name
        text = path.read_text("utf-8-sig", "replace") if path.is_file() else ""
        if stated := re.search(pattern, text):
            try:
                return parse_seconds(stated[1])
            except ValueError as error:
                raise UsageError("not a time limit", str(error), path) from None
    return None


def inferred_limit(
    engine: Engine, draft: Draft, names: Collection[str], limits: Settings, legacy: bool
) -> float:
    """From the slowest run of these submissions, which must not time out."""
    problem = draft.save()
    problem = replace(problem, limits=problem.limits._replace(time_s=_MEASURING_LIMIT_S))
    jobs = [Job(problem, solution) for solution in problem.solutions if solution.name in names]
    engine.listener(Stage("timing the submissions", len(jobs) * len(problem.tests), True))
    results = [each for each in engine.judge_all(jobs) if each.tests]
    if not results or any(result.verdict is Verdict.TLE for result in results):
        raise UsageError(
            "states no time limit, and no accepted submission runs here to give one",
            "Put the limit, in seconds, into a file named .timelimit in the package.",
        )
    slowest = max(result.slowest_s for result in results)
    if legacy:
        factor, step = number(limits, "time_multiplier", 5), 1.0
    else:
        factors = limits["time_multipliers"].mapping() if "time_multipliers" in limits else {}
        factor = number(factors, "ac_to_time_limit", 2)
        step = number(limits, "time_resolution", 1) or 1
    limit = round(max(1, math.ceil(slowest * factor / step)) * step, 3)
    draft.notes.append(f"the time limit of {limit:g} s is inferred from a run of {slowest:.2f} s")
    return limit

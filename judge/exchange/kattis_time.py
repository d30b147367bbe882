"""The time limit of a Kattis package: as stated, or as the format's rule infers it."""

import math
import re
from collections.abc import Collection
from pathlib import Path

from judge.engine.engine import Engine
from judge.exchange.draft import Draft
from judge.exchange.kattis_data import Settings, number, section
from judge.exchange.trial import run_trial
from judge.model.errors import UsageError
from judge.model.units import parse_seconds
from judge.model.verdict import Verdict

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
    """Derives a time limit from the slowest run of these submissions."""
    results = run_trial(engine, draft.save(), names, "timing the submissions")
    if not results or any(result.verdict is Verdict.TLE for result in results):
        raise UsageError(
            "states no time limit, and no accepted submission runs here to give one",
            "Put the limit, in seconds, into a file named .timelimit in the package.",
        )
    slowest = max(result.slowest_s for result in results)
    if legacy:
        factor, step = number(limits, "time_multiplier", 5), 1.0
    else:
        factors = section(limits, "time_multipliers")
        factor = number(factors, "ac_to_time_limit", number(limits, "time_multiplier", 2))
        step = number(limits, "time_resolution", 1) or 1
    limit = round(max(1, math.ceil(slowest * factor / step)) * step, 3)
    draft.notes.append(f"the time limit of {limit:g} s is inferred from a run of {slowest:.2f} s")
    return limit

"""The time limit of a Kattis package: as stated, or as the format's rule infers it."""

import math
from collections.abc import Collection
from pathlib import Path

from judge.engine.engine import Engine
from judge.exchange.draft import Draft
from judge.exchange.kattis.reader.data import Settings, number, section
from judge.exchange.kattis.reader.domjudge_settings import INI_FILE, read_ini
from judge.exchange.notes import (
    Consequence,
    Remark,
)
from judge.exchange.trial import run_trial
from judge.model.errors import UsageError
from judge.model.units import parse_seconds
from judge.model.verdict import Verdict


def stated_limit(package: Path, draft: Draft, limits: Settings) -> float | None:
    """Returns the limit from problem.yaml, .timelimit or DOMjudge's settings, in that order."""
    stated = {}
    if "time_limit" in limits:
        stated["problem.yaml"] = limits["time_limit"].parsed(parse_seconds)
    for name, value in _side_files(package).items():
        try:
            stated[name] = parse_seconds(value)
        except ValueError as error:
            raise UsageError("not a time limit", str(error), package / name) from None
    limit = next(iter(stated.values()), None)
    for name, other in stated.items():
        if other != limit:
            feature = f"the {other:g} s in {name} were ignored in favour of {limit:g} s"
            draft.lose(feature, Consequence.TIME_LIMIT_MAY_DIFFER)
    return limit


def _side_files(package: Path) -> dict[str, str]:
    """Returns the time limit as written in each file outside the format that states one."""
    found = {}
    path = package / ".timelimit"
    if path.is_file() and (words := path.read_text("utf-8-sig", "replace").split()):
        found[path.name] = words[0]
    if value := read_ini(package).get("timelimit"):
        found[INI_FILE] = value
    return found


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
    timed = {result.solution for result in results}
    if untimed := [name for name in names if name not in timed]:
        feature = f"the time limit is inferred without a run of {', '.join(untimed)}"
        draft.lose(feature, Consequence.TIME_LIMIT_MAY_DIFFER)
    slowest = max(result.slowest_s for result in results)
    if legacy:
        factor, step = number(limits, "time_multiplier", 5), 1.0
    else:
        factors = section(limits, "time_multipliers")
        factor = number(factors, "ac_to_time_limit", number(limits, "time_multiplier", 2))
        step = number(limits, "time_resolution", 1) or 1
    limit = round(max(1, math.ceil(slowest * factor / step)) * step, 3)
    remark = f"the time limit of {limit:g} s is inferred from a run of {slowest:.2f} s"
    draft.notes.append(Remark(remark))
    return limit

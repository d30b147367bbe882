"""Finds the time limit of a Kattis package: as it is stated, or as the format's rule infers it."""

import math
from collections.abc import Collection
from pathlib import Path

from judge.engine.engine import Engine
from judge.exchange.draft import Draft
from judge.exchange.kattis.reader.contents import PackageContents
from judge.exchange.kattis.reader.domjudge_settings import INI_FILE, read_ini
from judge.exchange.kattis.reader.keys import number, section
from judge.exchange.notes import Consequence
from judge.exchange.trial import run_trial
from judge.model.errors import UsageError
from judge.model.units import parse_seconds
from judge.model.verdict import Verdict

_LEGACY_MULTIPLIER = 5
_MODERN_MULTIPLIER = 2


def stated_limit(package: PackageContents, draft: Draft) -> float | None:
    """Returns the limit from problem.yaml, .timelimit or DOMjudge's settings, in that order.

    If a later one disagrees, that is noted in `draft`.
    """
    by_file = {}
    if "time_limit" in package.limits:
        by_file["problem.yaml"] = package.limits["time_limit"].parsed(parse_seconds)
    for name, value in _limits_in_side_files(package.folder).items():
        try:
            by_file[name] = parse_seconds(value)
        except ValueError as error:
            raise UsageError("not a time limit", str(error), package.folder / name) from None
    if not by_file:
        return None
    limit = next(iter(by_file.values()))
    for name, other in by_file.items():
        if other != limit:
            feature = f"the {other:g} s in {name} were ignored in favour of {limit:g} s"
            draft.lose(feature, Consequence.TIME_LIMIT_MAY_DIFFER)
    return limit


def _limits_in_side_files(folder: Path) -> dict[str, str]:
    """Returns the time limit as written in each file outside the format that states one."""
    by_file = {}
    path = folder / ".timelimit"
    if path.is_file():
        words = path.read_text("utf-8-sig", "replace").split()
        if words:
            by_file[path.name] = words[0]
    ini = read_ini(folder)
    if "timelimit" in ini:
        by_file[INI_FILE] = ini["timelimit"]
    return by_file


def inferred_limit(
    package: PackageContents, draft: Draft, solutions: Collection[str], engine: Engine
) -> float:
    """Runs these solutions, and derives a time limit from the slowest run."""
    results = run_trial(engine, draft.save(), solutions, "timing the submissions")
    if not results or any(result.verdict is Verdict.TLE for result in results):
        raise UsageError(
            "states no time limit, and no accepted submission runs here to give one",
            "Put the limit, in seconds, into a file named .timelimit in the package.",
        )
    timed = {result.solution for result in results}
    untimed = [name for name in solutions if name not in timed]
    if untimed:
        feature = f"the time limit is inferred without a run of {', '.join(untimed)}"
        draft.lose(feature, Consequence.TIME_LIMIT_MAY_DIFFER)
    slowest_s = max(result.slowest_s for result in results)
    limit = _limit_for(package, slowest_s)
    draft.remark(f"the time limit of {limit:g} s is inferred from a run of {slowest_s:.2f} s")
    return limit


def _limit_for(package: PackageContents, slowest_s: float) -> float:
    """Applies the format's rule: multiply the slowest run, and round up to a whole step."""
    limits = package.limits
    if package.is_legacy:
        multiplier = number(limits, "time_multiplier", _LEGACY_MULTIPLIER)
        step_s = 1.0
    else:
        multiplier = number(limits, "time_multiplier", _MODERN_MULTIPLIER)
        multiplier = number(section(limits, "time_multipliers"), "ac_to_time_limit", multiplier)
        step_s = number(limits, "time_resolution", 1) or 1
    steps = max(1, math.ceil(slowest_s * multiplier / step_s))
    return round(steps * step_s, 3)

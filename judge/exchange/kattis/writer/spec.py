"""Gives the keys of a package's `problem.yaml`: its name, its credits, its type and its limits."""

import math
import uuid
from collections.abc import Mapping, Sequence
from typing import Any

from judge.exchange.kattis.writer.dialect import Dialect
from judge.exchange.kattis.writer.output_validator import OutputValidator
from judge.exchange.notes import Consequence, Loss, Note
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.units import MIB
from judge.model.verdict import Verdict

# These are the format's defaults.
_VALIDATION_TIME_S = 60
_LEGACY_TIME_MULTIPLIER = 5
_MODERN_TIME_MULTIPLIER = 2

_Keys = dict[str, Any]


def main_title(titles: Mapping[str, str]) -> str:
    """Returns the English title, or else the first."""
    return titles.get("en") or next(iter(titles.values()))


def name_keys(titles: Mapping[str, str], dialect: Dialect) -> _Keys:
    """Returns the format's version and the problem's name, from its title in each language."""
    if dialect.has_legacy_layout:
        return {"name": main_title(titles)}
    name = titles["en"] if list(titles) == ["en"] else dict(titles)
    return {"problem_format_version": "2025-09", "name": name}


def credit_keys(problem: Problem, dialect: Dialect) -> tuple[_Keys, list[Note]]:
    """Returns the keys that say whose the problem is, and the notes on them."""
    source = problem.credits.source
    keys = {"source": source, **problem.credits.about}
    keys.setdefault("uuid", str(uuid.uuid5(uuid.NAMESPACE_URL, f"{source}#{problem.id}")))
    keys.pop("name", None)
    notes: list[Note] = []
    needs_owner = keys.get("license", "unknown") not in ("unknown", "public domain")
    if needs_owner and not any(keys.get(key) for key in ("rights_owner", "credits", "source")):
        feature = "'about:' has a licence, but no 'rights_owner' or 'credits'"
        notes.append(Loss(feature, Consequence.PACKAGE_MAY_BE_REFUSED))
    if dialect.has_legacy_layout:
        for lost in _convert_credits_to_legacy(keys):
            feature = f"only --format 2025-09 has a place for {lost}"
            notes.append(Loss(feature, Consequence.NOT_SHOWN))
    elif isinstance(keys.get("keywords"), str):
        keys["keywords"] = keys["keywords"].split()
    return keys, notes


def _convert_credits_to_legacy(keys: _Keys) -> list[str]:
    """Changes 2025-09's keys into the legacy ones. Returns the names of what had to be dropped."""
    lost = []
    for key in ("version", "embargo_until"):
        if keys.pop(key, None):
            lost.append(key)

    credits = keys.pop("credits", None)
    if not isinstance(credits, dict):
        credits = {"authors": credits}
    authors = [_as_mapping(author).get("name", "") for author in _as_list(credits.get("authors"))]
    keys["author"] = ", ".join(authors)
    lost += sorted(credits.keys() - {"authors"})

    sources = _as_list(keys.pop("source"))
    if sources:
        first = _as_mapping(sources[0])
        keys |= {"source": first.get("name"), "source_url": first.get("url")}
    if len(sources) > 1:
        lost.append("further sources")

    if isinstance(keys.get("keywords"), list):
        keys["keywords"] = " ".join(keys["keywords"])
    return lost


def _as_list(value: Any) -> list[Any]:
    """Returns the items of a key that may hold a list, a single item or nothing."""
    if isinstance(value, list):
        return value
    return [value] if value else []


def _as_mapping(person_or_source: Any) -> _Keys:
    """Returns the long form of an item whose short form is just its name."""
    if isinstance(person_or_source, dict):
        return person_or_source
    return {"name": person_or_source}


def modern_type_keys(problem: Problem, *, is_scored: bool) -> _Keys:
    """Returns the keys of 2025-09 that say what kind of problem this is."""
    kinds = ["scoring" if is_scored else "pass-fail"]
    if problem.task.interactor:
        kinds.append("interactive")
    if problem.task.is_multi_pass:
        kinds.append("multi-pass")
    return {"type": kinds}


def legacy_type_keys(problem: Problem, validator: OutputValidator, *, is_scored: bool) -> _Keys:
    """Returns the legacy keys that say what kind of problem this is, and how it is checked."""
    keys: _Keys = {"validator_flags": " ".join(validator.common_flags)}
    validation = ["custom"]
    if problem.task.interactor:
        validation.append("interactive")
        if problem.task.is_multi_pass:
            # DOMjudge reads one kind from `validation`, and any others from a text under `type`.
            keys["type"] = "pass-fail multi-pass"
    elif problem.task.is_multi_pass:
        validation.append("multi-pass")
    if is_scored:
        validation.append("score")
        keys |= {"type": "scoring", "grading": {"show_test_data_groups": True}}
    if validator.is_custom:
        keys["validation"] = " ".join(validation)
    return keys


def limit_keys(problem: Problem, results: Sequence[SolutionResult], dialect: Dialect) -> _Keys:
    """Returns the keys under `limits`. `results` are those of the problem's solutions."""
    limits = problem.limits
    keys: _Keys = {
        "memory": math.ceil(limits.memory_bytes / MIB),
        "output": math.ceil(limits.output_bytes / MIB),
    }
    if problem.task.is_multi_pass:
        keys["validation_passes"] = problem.task.passes
    validation_s = max((helper.time_s for helper in problem.judging_programs), default=0)
    if validation_s > _VALIDATION_TIME_S:
        keys["validation_time"] = math.ceil(validation_s)
    if dialect.has_legacy_layout:
        return keys | _legacy_timing(limits.time_s, results)
    return keys | _modern_timing(limits.time_s, results)


def _legacy_timing(time_s: float, results: Sequence[SolutionResult]) -> _Keys:
    """Returns the keys that keep the limit which the format derives near to ours."""
    accepted = [result for result in results if result.verdict is Verdict.AC]
    slowest_s = max((result.slowest_s for result in accepted), default=0)
    if _LEGACY_TIME_MULTIPLIER * slowest_s > time_s:
        return {"time_multiplier": max(1, int(time_s / slowest_s))}
    return {}


def _modern_timing(time_s: float, results: Sequence[SolutionResult]) -> _Keys:
    """Returns the time limit, and waives the safety margins that the solutions may not keep."""
    keys: _Keys = {"time_limit": time_s}
    if time_s != int(time_s):  # a limit must be a multiple of the resolution, by default 1 s
        keys["time_resolution"] = time_s
    multipliers = {}
    for result in results:
        if any(test.verdict is Verdict.TLE for test in result.tests):
            multipliers["time_limit_to_tle"] = 1.0  # it was stopped, so its time is unknown
        elif _MODERN_TIME_MULTIPLIER * result.slowest_s > time_s:
            multipliers["ac_to_time_limit"] = 1.0
    if multipliers:
        keys["time_multipliers"] = multipliers
    return keys

"""The verdicts that a Kattis package promises for its submissions."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from judge.exchange.draft import Draft
from judge.exchange.kattis.reader.data import Settings, text
from judge.exchange.kattis.reader.submissions import Submission, glob_pattern
from judge.exchange.notes import (
    Consequence,
)

# The format knows four verdicts. Too much memory counts as a crash, and too much output as wrong.
_OURS = {"AC": ["AC", "PA"], "WA": ["WA", "OLE"], "TLE": ["TLE"], "RTE": ["RE", "MLE"]}
_ALL = "AC WA TLE RTE"
_FOLDERS = {  # what each permits, and what it requires
    "accepted": ("AC", ""),
    "wrong_answer": ("AC WA", "WA"),
    "time_limit_exceeded": ("AC TLE", "TLE"),
    "run_time_error": ("AC RTE", "RTE"),
    "rejected": (_ALL, "WA TLE RTE"),
    "brute_force": ("AC TLE RTE", "TLE RTE"),
}
_KEYS = (
    *("permitted", "required", "score", "message", "use_for_time_limit"),
    *("language", "entrypoint", "authors", "model_solution"),
)


class Promises(NamedTuple):
    legacy: bool
    max_score: float | None
    """None unless it is a scoring problem."""
    partial_scores: bool
    tests_fitting: Callable[[re.Pattern[str]], list[str]]


def _rule(permitted: list[str], required: list[str], promises: Promises) -> dict[str, Any]:
    def ours(verdicts: list[str]) -> list[str]:
        found = [each for verdict in verdicts for each in _OURS[verdict]]
        return [each for each in found if each != "PA" or promises.partial_scores]

    given = {"permitted": permitted, "required": required}
    return {key: ours(value) for key, value in given.items() if 0 < len(set(value)) < len(_OURS)}


def _verdicts(settings: Settings, key: str, default: str) -> list[str]:
    if key not in settings:
        return default.split()
    return [node.choice(_OURS) for node in settings[key].items()]


def _expectation(folder: str, rules: dict[str, Settings], promises: Promises) -> dict[str, Any]:
    permitted, required = _FOLDERS.get(folder, (_ALL, ""))
    if promises.legacy and required:
        permitted = _ALL  # judging stopped at the first failure, so later ones were never seen
    expectation: dict[str, Any] = {}
    if folder == "partially_accepted" and promises.max_score:
        expectation["score"] = [0, round(promises.max_score - 0.001, 3)]
    found = []
    for glob, settings in {folder: {}, **rules}.items():
        defaults = (permitted, required) if glob == folder else (_ALL, "")
        parts = {"": settings} | {
            key: node.mapping() for key, node in settings.items() if key not in _KEYS
        }
        for tests, part in parts.items():
            allowed, needed = (_ALL, "") if tests else defaults
            rule = _rule(
                _verdicts(part, "permitted", allowed), _verdicts(part, "required", needed), promises
            )
            if rule and tests:
                rule["tests"] = promises.tests_fitting(glob_pattern(tests))
            found += [rule] if rule and rule.get("tests", True) else []
        if "score" in settings:
            expectation["score"] = list(settings["score"].texts())
    if found and "tests" not in found[0]:
        expectation |= found.pop(0)
    return expectation | ({"rules": found} if found else {})


def add_promise(draft: Draft, submission: Submission, promises: Promises) -> bool:
    """Adds it to the spec. Returns whether the time limit must leave room for this submission."""
    expectation = _expectation(submission.folder, submission.rules, promises)
    if expectation != {"permitted": ["AC"]}:
        draft.spec.setdefault("expect", {})[submission.name] = expectation
    settings = submission.settings
    by_group = (node.mapping() for key, node in settings.items() if key not in _KEYS)
    if "message" in settings or any(each.keys() & {"score", "message"} for each in by_group):
        feature = f"{submission.name}: promised messages and groups' scores are not checked"
        draft.lose(feature, Consequence.PROMISE_NOT_CHECKED)
    if not expectation and submission.folder not in _FOLDERS:
        feature = f"submissions/{submission.folder} promises no verdict"
        draft.lose(feature, Consequence.PROMISE_NOT_CHECKED)
    for key in settings:
        if key not in _KEYS and not promises.tests_fitting(glob_pattern(key)):
            feature = f"'{key}' in submissions.yaml is neither a known key nor the name of tests"
            draft.lose(feature, Consequence.PROMISE_NOT_CHECKED)
    if "authors" in settings:
        draft.lose("the submissions' list of authors was left out", Consequence.NOT_SHOWN)
    use = text(settings, "use_for_time_limit")
    rules = [expectation, *expectation.get("rules", ())]
    never_slow = any("TLE" not in r.get("permitted", ["TLE"]) for r in rules if "tests" not in r)
    return use == "lower" or (never_slow and use.lower() != "false")

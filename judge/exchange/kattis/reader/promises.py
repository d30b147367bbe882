"""Turns the verdicts that a Kattis package promises for its submissions into `expect:` entries.

A submission's folder gives a first rule, and each fitting entry of `submissions.yaml` may add more.
For example, a submission in `wrong_answer/` gets `{permitted: [AC, WA, OLE], required: [WA, OLE]}`.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from judge.exchange.draft import Draft
from judge.exchange.kattis.reader.keys import Keys, text
from judge.exchange.kattis.reader.submissions import ImportedSubmission, glob_pattern
from judge.exchange.notes import Consequence

# The format knows four verdicts. Too much memory counts as a crash, and too much output as wrong.
_OUR_VERDICTS = {"AC": ["AC", "PA"], "WA": ["WA", "OLE"], "TLE": ["TLE"], "RTE": ["RE", "MLE"]}
_ALL_VERDICTS = tuple(_OUR_VERDICTS)
_KNOWN_KEYS = (
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
    "language",
    "entrypoint",
    "authors",
    "model_solution",
)
"""The keys of an entry. Any other key is a glob for tests, and holds a rule for those alone."""
_BELOW_FULL_SCORE = 0.001

_Rule = dict[str, Any]


class _Verdicts(NamedTuple):
    """A promise in the format's verdicts. The default promises nothing."""

    permitted: Sequence[str] = _ALL_VERDICTS
    """Every test gets one of these."""
    required: Sequence[str] = ()
    """If there are any, some test gets one of these."""


_FOLDERS = {
    "accepted": _Verdicts(permitted=["AC"]),
    "wrong_answer": _Verdicts(permitted=["AC", "WA"], required=["WA"]),
    "time_limit_exceeded": _Verdicts(permitted=["AC", "TLE"], required=["TLE"]),
    "run_time_error": _Verdicts(permitted=["AC", "RTE"], required=["RTE"]),
    "rejected": _Verdicts(required=["WA", "TLE", "RTE"]),
    "brute_force": _Verdicts(permitted=["AC", "TLE", "RTE"], required=["TLE", "RTE"]),
}


class PromiseReader(NamedTuple):
    """Reads the promises of one package."""

    stops_at_first_failure: bool
    """Whether the package's own judge does, so that it never saw any later verdicts."""
    max_score: float | None
    """The highest score, or None if the problem is not scored."""
    has_partial_scores: bool
    tests_fitting: Callable[[re.Pattern[str]], list[str]]
    """Returns globs for the tests whose names in the package fit a pattern."""

    def add(self, draft: Draft, submission: ImportedSubmission) -> bool:
        """Adds a submission's promise. Returns whether the time limit must leave room for it."""
        expectation = self._expectation(submission)
        if expectation != {"permitted": ["AC"]}:
            draft.expect(submission.name, expectation)
        self._note_losses(draft, submission, expectation)
        use = text(submission.keys, "use_for_time_limit")
        if use == "lower":
            return True
        return use.lower() != "false" and _forbids_timeouts(expectation)

    def _expectation(self, submission: ImportedSubmission) -> dict[str, Any]:
        expectation: dict[str, Any] = {}
        if submission.folder == "partially_accepted" and self.max_score:
            expectation["score"] = [0, round(self.max_score - _BELOW_FULL_SCORE, 3)]
        rules = []
        # The folder's own entry comes first, and exists even if submissions.yaml lacks it.
        entries: dict[str, Keys] = {submission.folder: {}, **submission.entries}
        for glob, keys in entries.items():
            defaults = self._promise_of_folder(glob) if glob == submission.folder else _Verdicts()
            rules += self._rules_of_entry(keys, defaults)
            if "score" in keys:
                expectation["score"] = list(keys["score"].texts())
        if rules and "tests" not in rules[0]:
            expectation |= rules.pop(0)
        if rules:
            expectation["rules"] = rules
        return expectation

    def _promise_of_folder(self, folder: str) -> _Verdicts:
        promise = _FOLDERS.get(folder, _Verdicts())
        if self.stops_at_first_failure and promise.required:
            return promise._replace(permitted=_ALL_VERDICTS)
        return promise

    def _rules_of_entry(self, keys: Keys, defaults: _Verdicts) -> list[_Rule]:
        """Returns an entry's rule for all tests, and its rules for some, without any empty ones."""
        rules = []
        general = self._rule(keys, defaults)
        if general:
            rules.append(general)
        for glob, keys_for_tests in _entries_for_tests(keys).items():
            rule = self._rule(keys_for_tests, _Verdicts())
            tests = self.tests_fitting(glob_pattern(glob))
            if rule and tests:
                rules.append(rule | {"tests": tests})
        return rules

    def _rule(self, keys: Keys, defaults: _Verdicts) -> _Rule:
        """Returns `permitted` and `required` in our verdicts, where they rule anything out."""
        rule = {}
        for key, verdicts in defaults._asdict().items():
            if key in keys:
                verdicts = [node.choice(_OUR_VERDICTS) for node in keys[key].items()]
            if 0 < len(set(verdicts)) < len(_ALL_VERDICTS):
                rule[key] = self._as_our_verdicts(verdicts)
        return rule

    def _as_our_verdicts(self, verdicts: Sequence[str]) -> list[str]:
        ours = [name for verdict in verdicts for name in _OUR_VERDICTS[verdict]]
        if self.has_partial_scores:
            return ours
        return [name for name in ours if name != "PA"]

    def _note_losses(
        self, draft: Draft, submission: ImportedSubmission, expectation: dict[str, Any]
    ) -> None:
        keys = submission.keys
        for_tests = _entries_for_tests(keys)
        has_details = any(entry.keys() & {"score", "message"} for entry in for_tests.values())
        if "message" in keys or has_details:
            feature = f"{submission.name}: promised messages and groups' scores are not checked"
            draft.lose(feature, Consequence.PROMISE_NOT_CHECKED)
        if not expectation and submission.folder not in _FOLDERS:
            feature = f"submissions/{submission.folder} promises no verdict"
            draft.lose(feature, Consequence.PROMISE_NOT_CHECKED)
        for key in for_tests:
            if not self.tests_fitting(glob_pattern(key)):
                feature = (
                    f"'{key}' in submissions.yaml is neither a known key nor the name of tests"
                )
                draft.lose(feature, Consequence.PROMISE_NOT_CHECKED)
        if "authors" in keys:
            draft.lose("the submissions' list of authors was left out", Consequence.NOT_SHOWN)


def _entries_for_tests(keys: Keys) -> dict[str, Keys]:
    """Returns the parts of an entry that apply to some tests only, by the glob for those."""
    return {key: node.mapping() for key, node in keys.items() if key not in _KNOWN_KEYS}


def _forbids_timeouts(expectation: dict[str, Any]) -> bool:
    """Says whether a rule for all tests leaves TLE out of the permitted verdicts."""
    for rule in (expectation, *expectation.get("rules", ())):
        if "tests" not in rule and "permitted" in rule and "TLE" not in rule["permitted"]:
            return True
    return False

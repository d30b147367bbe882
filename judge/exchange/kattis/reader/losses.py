"""Names the settings and folders of a Kattis package that an import does not carry over."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from judge.exchange.archive import visible_entries
from judge.exchange.kattis.reader.contents import PackageContents
from judge.exchange.kattis.reader.data import LEGACY_SCORE_KEYS, MODERN_SCORE_KEYS
from judge.exchange.kattis.reader.keys import Keys, section, words
from judge.exchange.notes import Consequence, Loss

_PROBLEM_KEYS = {
    "problem_format_version",
    "type",
    "name",
    "uuid",
    "version",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "embargo_until",
    "limits",
    "keywords",
    "languages",
    "validation",
    "validator_flags",
    "grading",
    "scoring",
    "constants",
    "allow_file_writing",
}
_SCORING_KEYS = {"objective", "show_test_data_groups"}
_GRADING_KEYS = {*_SCORING_KEYS, *LEGACY_SCORE_KEYS}
_MULTIPLIER_KEYS = {"ac_to_time_limit", "time_limit_to_tle"}
_ENFORCED_LIMITS = {
    "time_limit",
    "time_multiplier",
    "time_multipliers",
    "time_resolution",
    "time_safety_margin",
    "memory",
    "output",
    "validation_time",
    "validation_passes",
}
_USED_TEST_KEYS = {
    *LEGACY_SCORE_KEYS,
    *MODERN_SCORE_KEYS,
    "args",
    "input_validator_flags",
    "input_validator_args",
    "output_validator_flags",
    "output_validator_args",
}
_UNUSED_TEST_KEYS = {
    "hint": Consequence.NOT_SHOWN,
    "description": Consequence.NOT_SHOWN,
    "full_feedback": Consequence.SETTING_HAS_NO_EFFECT,
    "answer_validator_args": Consequence.ANSWERS_NOT_VALIDATED,
    "input_visualizer_args": Consequence.NOT_SHOWN,
    "output_visualizer_args": Consequence.NOT_SHOWN,
}
_UNUSED_FOLDERS = {
    "answer_validators": Consequence.ANSWERS_NOT_VALIDATED,
    "generators": Consequence.TESTS_NOT_REGENERATED,
    "input_visualizer": Consequence.NOT_SHOWN,
    "output_visualizer": Consequence.NOT_SHOWN,
    "solution": Consequence.NOT_SHOWN,
    "data/invalid_answer": Consequence.VALIDATORS_NOT_TESTED,
}
_KNOWN_DATA_FOLDERS = r"sample|secret|(in)?valid_(input|output|answer)s?"


def losses_of(package: PackageContents) -> Iterator[Loss]:
    """Yields a loss for each key and folder that no other part of the import has a use for."""
    yield from _of_problem_keys(package.spec, package.limits)
    yield from _of_test_keys(package)
    yield from _of_folders(package.folder)
    yield from _of_score_keys(package)


def _unknown_key(key: str) -> Loss:
    return Loss(f"the unknown key '{key}' was ignored", Consequence.SETTING_HAS_NO_EFFECT)


def _unknown_keys(keys: Keys, known: Collection[str], prefix: str = "") -> list[Loss]:
    return [_unknown_key(prefix + key) for key in keys if key not in known]


def _of_problem_keys(spec: Keys, limits: Keys) -> Iterator[Loss]:
    yield from _unknown_keys(spec, _PROBLEM_KEYS)
    yield from _unknown_keys(section(spec, "grading"), _GRADING_KEYS, "grading.")
    yield from _unknown_keys(section(spec, "scoring"), _SCORING_KEYS, "scoring.")
    multipliers = section(limits, "time_multipliers")
    yield from _unknown_keys(multipliers, _MULTIPLIER_KEYS, "limits.time_multipliers.")
    if words(spec.get("languages")) not in ([], ["all"]):
        feature = "the package's choice of languages is not enforced"
        yield Loss(feature, Consequence.RULE_NOT_ENFORCED)
    ignored = [key for key in limits if key not in _ENFORCED_LIMITS]
    if ignored:
        feature = f"these limits are not enforced: {', '.join(ignored)}"
        yield Loss(feature, Consequence.VERDICTS_MAY_DIFFER)


def _of_test_keys(package: PackageContents) -> Iterator[Loss]:
    keys = package.data.keys_in_use()
    for case in package.cases:
        keys.update(case.keys)
    for key in sorted(keys.difference(_USED_TEST_KEYS, _UNUSED_TEST_KEYS)):
        yield _unknown_key(key)
    for key, consequence in _UNUSED_TEST_KEYS.items():
        if key in keys:
            yield Loss(f"the tests' key '{key}' was ignored", consequence)


def _of_folders(package: Path) -> Iterator[Loss]:
    for name, consequence in _UNUSED_FOLDERS.items():
        if visible_entries(package / name):
            yield Loss(f"{name}/ was left out", consequence)
    for path in visible_entries(package / "data"):
        holds_tests = path.suffix == ".in" or any(path.glob("**/*.in"))
        if holds_tests and not re.fullmatch(_KNOWN_DATA_FOLDERS, path.name):
            feature = f"data/{path.name} is in neither sample/ nor secret/"
            yield Loss(feature, Consequence.TESTS_NOT_RUN)


def _of_score_keys(package: PackageContents) -> Iterator[Loss]:
    keys = package.data.keys_in_use()
    if not package.is_scored:
        for key in sorted(keys & {*MODERN_SCORE_KEYS, "accept_score"}):
            feature = f"the key '{key}' was ignored: the problem's type is not 'scoring'"
            yield Loss(feature, Consequence.ALL_OR_NOTHING)
    elif not package.uses_legacy_scoring:
        for key in sorted(keys.intersection(LEGACY_SCORE_KEYS)):
            feature = f"the legacy key '{key}' was ignored beside newer ones"
            yield Loss(feature, Consequence.SCORES_MAY_DIFFER)

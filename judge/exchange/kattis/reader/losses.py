"""Names the settings and programs of a Kattis package that an import does not carry over."""

import re
from collections.abc import Iterator
from pathlib import Path

from judge.exchange.archive import visible_entries
from judge.exchange.kattis.reader.data import (
    LEGACY_SCORE_KEYS,
    Group,
    Settings,
    section,
    unknown_keys,
    words,
)
from judge.exchange.notes import Consequence, Loss

_PROBLEM_KEYS = (
    *("problem_format_version", "type", "name", "uuid", "version", "author", "credits", "source"),
    *("source_url", "license", "rights_owner", "embargo_until", "limits", "keywords", "languages"),
    *("validation", "validator_flags", "grading", "scoring", "constants", "allow_file_writing"),
)
_GRADING_KEYS = ("objective", "show_test_data_groups", *LEGACY_SCORE_KEYS)
_ENFORCED_LIMITS = (
    *("time_limit", "time_multiplier", "time_multipliers", "time_resolution", "time_safety_margin"),
    *("memory", "output", "validation_time", "validation_passes"),
)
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
_DATA_FOLDERS = r"sample|secret|(in)?valid_(input|output|answer)s?"


def unknown_key(key: str) -> Loss:
    return Loss(f"the unknown key '{key}' was ignored", Consequence.SETTING_HAS_NO_EFFECT)


def of_problem_settings(spec: Settings) -> Iterator[Loss]:
    """Yields the losses among the keys of `problem.yaml`."""
    limits = section(spec, "limits")
    sections = (
        ("", spec, _PROBLEM_KEYS),
        ("grading.", section(spec, "grading"), _GRADING_KEYS),
        ("scoring.", section(spec, "scoring"), ("objective", "show_test_data_groups")),
        (
            "limits.time_multipliers.",
            section(limits, "time_multipliers"),
            ("ac_to_time_limit", "time_limit_to_tle"),
        ),
    )
    for prefix, settings, known in sections:
        for key in settings:
            if key not in known:
                yield unknown_key(prefix + key)
    if words(spec.get("languages")) not in ([], ["all"]):
        feature = "the package's choice of languages is not enforced"
        yield Loss(feature, Consequence.RULE_NOT_ENFORCED)
    if ignored := [key for key in limits if key not in _ENFORCED_LIMITS]:
        feature = f"these limits are not enforced: {', '.join(ignored)}"
        yield Loss(feature, Consequence.VERDICTS_MAY_DIFFER)


def of_test_settings(data: Group) -> Iterator[Loss]:
    """Yields the losses among the keys of groups and single tests."""
    yield from map(unknown_key, unknown_keys(data))
    keys = data.own_keys().union(*(case.settings for case in data.cases()))
    for key, consequence in _UNUSED_TEST_KEYS.items():
        if key in keys:
            yield Loss(f"the tests' key '{key}' was ignored", consequence)


def of_folders(package: Path) -> Iterator[Loss]:
    """Yields the folders that have a meaning in a package, but none here."""
    for name, consequence in _UNUSED_FOLDERS.items():
        if visible_entries(package / name):
            yield Loss(f"{name}/ was left out", consequence)
    for path in visible_entries(package / "data"):
        holds_tests = path.suffix == ".in" or any(path.glob("**/*.in"))
        if holds_tests and not re.fullmatch(_DATA_FOLDERS, path.name):
            feature = f"data/{path.name} is in neither sample/ nor secret/"
            yield Loss(feature, Consequence.TESTS_NOT_RUN)

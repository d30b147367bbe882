"""Reads `domjudge-problem.ini`, which DOMjudge adds to a Kattis package."""

import re
from pathlib import Path

from judge.exchange.draft import Draft
from judge.exchange.notes import Consequence, UnrepresentableError

INI_FILE = "domjudge-problem.ini"
_SERVER_PROGRAMS = {"special_compare": "checker", "special_run": "interactor"}
"""The keys that name a program stored on the server, and the role that such a program has."""
_ENTRY = re.compile(
    r"""
    \s* (?P<key>[\w-]+) \s* = \s*
    (?: "(?P<double_quoted>[^"]*)"
      | '(?P<single_quoted>[^']*)'
      | (?P<bare>[^;#]*)  # up to a comment
    )
    """,
    re.VERBOSE,
)


def read_ini(package: Path) -> dict[str, str]:
    """Returns the keys that have a value, or nothing if there is no such file."""
    path = package / INI_FILE
    if not path.is_file():
        return {}
    settings = {}
    for line in path.read_text("utf-8-sig", "replace").splitlines():
        entry = _ENTRY.match(line)
        if not entry:
            continue
        value = entry["double_quoted"] or entry["single_quoted"] or entry["bare"] or ""
        if value.strip():
            settings[entry["key"]] = value.strip()
    return settings


def apply_ini(package: Path, draft: Draft) -> None:
    """Takes the title, and accounts for every other key. Add the output validator first."""
    settings = read_ini(package)
    if not draft.spec.get("title"):
        draft.spec["title"] = settings.get("name")
    has_validator = "checker" in draft.spec or "interactor" in draft.spec
    for key, role in _SERVER_PROGRAMS.items():
        if key in settings and not has_validator:
            feature = f"the {role} '{settings[key]}', which is on a DOMjudge server and not here"
            raise UnrepresentableError(feature, package / INI_FILE)
    ignored = [key for key in settings if key not in ("name", "timelimit")]
    if ignored:
        feature = f"these keys of {INI_FILE} were ignored: {', '.join(ignored)}"
        draft.lose(feature, Consequence.SETTING_HAS_NO_EFFECT)

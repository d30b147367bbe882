"""Reads `domjudge-problem.ini`, which DOMjudge adds to a Kattis package."""

import re
from pathlib import Path

from judge.exchange.draft import Draft
from judge.exchange.notes import Consequence, Loss, UnrepresentableError

INI_FILE = "domjudge-problem.ini"
_SERVER_PROGRAMS = {"special_compare": "checker", "special_run": "interactor"}
"""The keys that name a program stored on the server, and the role that such a program has."""


def read_ini(package: Path) -> dict[str, str]:
    """Returns the keys that have a value, or nothing if there is no such file."""
    path = package / INI_FILE
    if not path.is_file():
        return {}
    settings = {}
    for line in path.read_text("utf-8-sig", "replace").splitlines():
        entry = re.match(r"""\s*([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^;#]*))""", line)
        if entry and (value := (entry[2] or entry[3] or entry[4] or "").strip()):
            settings[entry[1]] = value
    return settings


def apply_ini(package: Path, draft: Draft) -> None:
    """Takes the title, and accounts for every other key. The output validator must be added."""
    settings = read_ini(package)
    if not draft.spec.get("title"):
        draft.spec["title"] = settings.get("name")
    has_validator = "checker" in draft.spec or "interactor" in draft.spec
    for key, role in _SERVER_PROGRAMS.items():
        if key in settings and not has_validator:
            feature = f"the {role} '{settings[key]}', which is on a DOMjudge server and not here"
            raise UnrepresentableError(feature, package / INI_FILE)
    if ignored := [key for key in settings if key not in ("name", "timelimit")]:
        feature = f"these keys of {INI_FILE} were ignored: {', '.join(ignored)}"
        draft.notes.append(Loss(feature, Consequence.SETTING_HAS_NO_EFFECT))

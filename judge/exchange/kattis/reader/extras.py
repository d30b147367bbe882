"""The parts of a Kattis package that no verdict depends on: credits, attachments and checks."""

import contextlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from judge.exchange.archive import visible_entries
from judge.exchange.draft import Draft
from judge.exchange.kattis.reader.data import Settings, words
from judge.model.errors import UsageError
from judge.workspace import checks, yaml_files
from judge.workspace.discovery import walk
from judge.workspace.spec import ABOUT_KEYS

CHECK_FOLDERS = {
    "invalid-input": "invalid_input",
    "wrong-output": "invalid_output",
    "right-output": "valid_output",
}
CHECK_EXTENSIONS = {".in": ".in", ".out": ".ans", ".got": ".out"}
"""Both tables give the format's name for each of ours."""


def about(spec: Settings) -> dict[str, Any]:
    """Returns who made the problem, under the keys of 2025-09."""
    found = {key: spec[key].plain() for key in ABOUT_KEYS if key in spec}
    if not isinstance(found.get("name"), dict):
        found.pop("name", None)  # it is the title
    if "author" in spec:
        found.setdefault("credits", spec["author"].plain())
    if "source_url" in spec:
        url = spec["source_url"].plain()
        found["source"] = {"name": found.get("source") or url, "url": url}
    elif isinstance(found.get("source"), str):
        del found["source"]  # the spec has it already
    return found | ({"keywords": words(spec["keywords"])} if "keywords" in spec else {})


def fill_latex_constants(statement: bytes, constants: Mapping[str, str]) -> bytes:
    """Writes out each `\\constant{name}`, since the constants themselves are not kept."""

    def value(use: re.Match[bytes]) -> bytes:
        name = use[1].decode()
        return constants[name].encode() if name in constants else use[0]

    return re.sub(rb"\\constant\{([\w.]+)\}", value, statement)


def add_extras(package: Path, draft: Draft) -> None:
    for path in visible_entries(package / "attachments"):
        draft.copy(path, draft.folder / "attachments")
    for path in sorted(package.glob("data/sample/**/*.interaction")):
        draft.copy_to(path, draft.tests / path.relative_to(package / "data"))
    ours = {theirs: extension for extension, theirs in CHECK_EXTENSIONS.items()}
    for kind, name in CHECK_FOLDERS.items():
        places = (f"{top}/{name}{s}" for top in ("data", checks.FOLDER) for s in ("", "s"))
        for folder in filter(Path.is_dir, map(package.joinpath, places)):
            for path in map(Path, walk(folder)):
                if ours.get(path.suffix) in checks.PARTS[kind]:
                    target = (
                        draft.folder / checks.FOLDER / kind / path.with_suffix(ours[path.suffix])
                    )
                    draft.copy_to(folder / path, target)


def require_generated(package: Path, secret_cases: int) -> None:
    """Refuses a package whose tests are yet to be made by its own tool."""
    listing = package / "generators/generators.yaml"
    scripts = [*sorted(package.glob("data/gen*.sh")), *sorted(package.glob("generators/*.sh"))]
    if listing.is_file():
        listed = 1
        with contextlib.suppress(UsageError, KeyError, TypeError):
            listed = _cases_listed(yaml_files.load(listing).plain()["data"]["secret"])
        if secret_cases < listed:
            fix = "Run BAPCtools' 'bt generate' in the package, then import it again."
            have = f"has {secret_cases} secret tests, and lists at least {listed}"
            raise UsageError(f"{have} that must be generated", fix, listing)
    elif scripts and not secret_cases:
        fix = f"Run {scripts[0].name} in its folder, then import the package again."
        raise UsageError("has no secret tests until this is run", fix, scripts[0])


def _cases_listed(entry: Any) -> int:
    if not (isinstance(entry, dict) and entry.keys() & {"data", "include", "testdata.yaml"}):
        return entry is not None
    data = entry.get("data") or []
    groups = [
        each for each in (data if isinstance(data, list) else [data]) if isinstance(each, dict)
    ]
    return sum(_cases_listed(each) for group in groups for each in group.values())

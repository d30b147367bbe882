"""Imports the parts of a Kattis package that no verdict depends on.

Those are the title, the credits, the statements, the attachments, the sample dialogues, and the
cases that test the validators.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from judge.exchange.archive import visible_entries
from judge.exchange.draft import Draft
from judge.exchange.kattis.names import CHECK_EXTENSIONS, CHECK_FOLDERS
from judge.exchange.kattis.reader.keys import Keys, words
from judge.workspace import checks
from judge.workspace.discovery import walk
from judge.workspace.spec import ABOUT_KEYS

_OUR_CHECK_EXTENSIONS = {kattis: ours for ours, kattis in CHECK_EXTENSIONS.items()}


def add_credits(spec: Keys, draft: Draft) -> None:
    """Sets the title, the source and `about` from the keys of `problem.yaml`."""
    draft.spec["title"] = _title(spec)
    source = spec.get("source_url") or spec.get("source")
    if source and isinstance(source.value, str):
        draft.spec["source"] = source.value
    draft.spec["about"] = _about(spec)


def _title(spec: Keys) -> str | None:
    """Returns the problem's name. Of several translations, it takes English or else the first."""
    name = spec.get("name")
    if name is None:
        return None
    if not isinstance(name.value, dict):
        return name.text()
    translations = name.value
    if not translations:
        return None
    language = "en" if "en" in translations else next(iter(translations))
    return translations[language].text()


def _about(spec: Keys) -> dict[str, Any]:
    """Returns who made the problem, under the keys of 2025-09."""
    about = {key: spec[key].plain() for key in ABOUT_KEYS if key in spec}
    if not isinstance(about.get("name"), dict):
        about.pop("name", None)  # it is the title
    if "author" in spec:
        about.setdefault("credits", spec["author"].plain())
    if "source_url" in spec:
        url = spec["source_url"].plain()
        about["source"] = {"name": about.get("source") or url, "url": url}
    elif isinstance(about.get("source"), str):
        del about["source"]  # the spec's own `source` has it already
    if "keywords" in spec:
        about["keywords"] = words(spec["keywords"])
    return about


def add_statements(package: Path, draft: Draft) -> None:
    """Copies the statements. A LaTeX one gives the title, if `problem.yaml` did not."""
    paths = visible_entries(package / "problem_statement") + visible_entries(package / "statement")
    if not paths:  # DOMjudge also looks at the top
        paths = list(package.glob("problem.pdf"))
    folder = draft.folder / "statement"
    for path in paths:
        copy = folder / draft.copy(path, folder)
        if path.suffix != ".tex" or not path.is_file():
            continue
        content = _fill_latex_constants(copy.read_bytes(), draft.constants)
        copy.write_bytes(content)
        title = re.search(rb"\\problemname\{(.+)\}", content)
        if title and not draft.spec["title"]:
            draft.spec["title"] = title[1].decode(errors="replace")


def _fill_latex_constants(statement: bytes, constants: Mapping[str, str]) -> bytes:
    """Writes out each `\\constant{name}`, since the constants themselves are not kept."""

    def value(use: re.Match[bytes]) -> bytes:
        name = use[1].decode()
        return constants[name].encode() if name in constants else use[0]

    return re.sub(rb"\\constant\{([\w.]+)\}", value, statement)


def add_attachments(package: Path, draft: Draft) -> None:
    for path in visible_entries(package / "attachments"):
        draft.copy(path, draft.folder / "attachments")


def add_dialogues(package: Path, draft: Draft) -> None:
    for path in sorted(package.glob("data/sample/**/*.interaction")):
        draft.copy_to(path, draft.tests / path.relative_to(package / "data"))


def add_checks(package: Path, draft: Draft) -> None:
    """Copies the cases that test the validators: from `data/`, or from an export's `checks/`."""
    for kind, name in CHECK_FOLDERS.items():
        for parent in (package / "data", package / checks.FOLDER):
            for folder in (parent / name, parent / f"{name}s"):  # drafts had the plural
                if folder.is_dir():
                    _add_checks_of_kind(folder, kind, draft)


def _add_checks_of_kind(folder: Path, kind: str, draft: Draft) -> None:
    for name in walk(folder):
        extension = _OUR_CHECK_EXTENSIONS.get(Path(name).suffix)
        if extension and extension in checks.PARTS[kind]:
            target = draft.folder / checks.FOLDER / kind / name
            draft.copy_to(folder / name, target.with_suffix(extension))

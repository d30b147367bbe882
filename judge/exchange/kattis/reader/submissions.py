"""Imports the submissions of a Kattis package, each in the language in which it runs there."""

import re
from pathlib import Path
from typing import NamedTuple

from judge.engine.engine import Engine
from judge.exchange.archive import visible_entries
from judge.exchange.draft import Draft
from judge.exchange.kattis.reader import python_programs
from judge.exchange.kattis.reader.keys import Keys, read_keys, text, with_values
from judge.exchange.notes import Consequence
from judge.model.errors import ToolchainMissingError, UsageError

SUBMISSIONS_FILE = "submissions/submissions.yaml"


class ImportedSubmission(NamedTuple):
    """A submission that has been added to the draft."""

    name: str
    """Its name as a solution."""
    folder: str
    """The folder that it was in, such as `accepted`."""
    entries: dict[str, Keys]
    """The entries of `submissions.yaml` that fit it, by their globs."""

    @property
    def keys(self) -> Keys:
        return _merged(self.entries)

    @property
    def is_model(self) -> bool:
        return _is_model(self.keys)


def _is_model(keys: Keys) -> bool:
    return "model_solution" in keys and keys["model_solution"].boolean()


def _merged(entries: dict[str, Keys]) -> Keys:
    """Returns the keys of all these entries. A later entry's key replaces an earlier one's."""
    merged: Keys = {}
    for keys in entries.values():
        merged |= with_values(keys)
    return merged


def glob_pattern(glob: str) -> re.Pattern[str]:
    """Compiles a glob of `submissions.yaml`, such as `accepted/*.{c,cpp}`.

    `*` stops at `/`, braces give alternatives, and a folder stands for everything below it.
    """
    translations = {"*": "[^/]*"}
    if _has_balanced_braces(glob):
        translations |= {"{": "(?:", "}": ")"}
    pattern = ""
    depth = 0
    for character in glob.rstrip("/"):
        if character in translations:
            pattern += translations[character]
            depth += _depth_change(character)
        elif character == "," and depth:
            pattern += "|"
        else:
            pattern += re.escape(character)
    return re.compile(f"{pattern}(?:/.*)?")


def _depth_change(character: str) -> int:
    return {"{": 1, "}": -1}.get(character, 0)


def _has_balanced_braces(glob: str) -> bool:
    depth = 0
    for character in glob:
        depth += _depth_change(character)
        if depth < 0:
            return False
    return depth == 0


def add_submissions(package: Path, draft: Draft, engine: Engine) -> list[ImportedSubmission]:
    """Adds the submissions as solutions, with the model or first accepted one as the reference."""
    listing = read_keys(package / SUBMISSIONS_FILE, dict(draft.constants))
    python = _language_for_python_3(draft, engine)
    draft.spec["languages"] = {}
    submissions = []
    used_globs: set[str] = set()
    for folder in visible_entries(package / "submissions"):
        if folder.is_file() and folder.name != "submissions.yaml":
            feature = f"submissions/{folder.name} was left out: it is in no folder"
            draft.lose(feature, Consequence.SOLUTION_NOT_JUDGED)
        for path in visible_entries(folder):
            entries = _entries_fitting(listing, _label(path))
            used_globs.update(entries)
            name = _add_submission(draft, path, _merged(entries), python)
            if name:
                submissions.append(ImportedSubmission(name, folder.name, entries))
    _note_unused_globs(draft, [glob for glob in listing if glob not in used_globs])
    if python == "pypy":
        draft.spec["languages"] |= {"*.py": python, "*.py3": python}
    return submissions


def _label(submission: Path) -> str:
    return f"{submission.parent.name}/{submission.name}"


def _entries_fitting(listing: Keys, label: str) -> dict[str, Keys]:
    return {
        glob: node.mapping()
        for glob, node in listing.items()
        if glob_pattern(glob).fullmatch(label)
    }


def _note_unused_globs(draft: Draft, globs: list[str]) -> None:
    for glob in globs:
        if "/" in glob or "." in glob:  # a bare folder name only sets defaults
            feature = f"'{glob}' in submissions.yaml fits no submission"
            draft.lose(feature, Consequence.PROMISE_NOT_CHECKED)


def _language_for_python_3(draft: Draft, engine: Engine) -> str:
    """Returns the language that stands for the format's Python 3: PyPy, if it is installed."""
    try:
        engine.toolchain(draft.languages.by_id["pypy"])
    except ToolchainMissingError:
        draft.lose(
            "Kattis runs Python under PyPy, which is missing here (install pypy3 and import "
            "again). CPython stands in, and is slower",
            Consequence.TIME_LIMIT_MAY_DIFFER,
        )
        return "python"
    draft.remark("Python runs under PyPy, as on Kattis; see 'languages' in the spec")
    return "pypy"


def _language_of(path: Path, stated: str, python: str) -> str:
    """Returns our name for a submission's language, or "" if its extension is enough."""
    if not stated and python_programs.is_python_2(path):
        return "python2"
    if stated in ("", "python3") and python_programs.needs_cpython(path):
        return "python"
    return {"python3": python, "python3numpy": "python"}.get(stated, stated)


def _add_submission(draft: Draft, path: Path, keys: Keys, python: str) -> str | None:
    """Adds one submission. Returns its name as a solution, or None if it is left out."""
    language = _language_of(path, text(keys, "language"), python)
    if language and language not in draft.languages.by_id:
        feature = f"{_label(path)} was left out: its language is {language}"
        draft.lose(feature, Consequence.SOLUTION_NOT_JUDGED)
        return None
    folder = path.parent.name
    name = draft.add_solution(path, prefix=folder)
    if language:
        draft.spec["languages"][name] = language
    _set_entry_point(draft, name, text(keys, "entrypoint"))
    try:
        draft.languages.detect(path, language)
    except UsageError as error:
        feature = f"{_label(path)} will be skipped: {error.problem}"
        draft.lose(feature, Consequence.SOLUTION_NOT_JUDGED)
        return name
    is_model = _is_model(keys)
    if folder == "accepted" and (is_model or "reference" not in draft.spec):
        draft.spec["reference"] = name
    return name


def _set_entry_point(draft: Draft, name: str, entry_point: str) -> None:
    path = draft.solutions / name
    if python_programs.python_sources(path):
        has_grader = python_programs.has_main_file(draft.supplied / "python")
        if not has_grader:
            python_programs.add_starter(path, entry_point)
    elif entry_point and path.is_dir():
        feature = f"{name}: its entry point, {entry_point}, is not enforced"
        draft.lose(feature, Consequence.SOLUTION_MAY_FAIL)

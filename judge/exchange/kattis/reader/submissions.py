"""The submissions of a Kattis package, and the languages in which they run."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.engine.engine import Engine
from judge.exchange.archive import visible_entries
from judge.exchange.draft import Draft
from judge.exchange.kattis.reader.data import Settings, read_settings, text
from judge.exchange.kattis.reader.programs import (
    has_python_entry,
    is_python_2,
    name_python_entry,
    python_sources,
)
from judge.exchange.notes import (
    Consequence,
    Remark,
)
from judge.model.errors import ToolchainMissingError, UsageError

_NEEDS_CPYTHON = rb"\A#!.*cpython|^[ \t]*(import|from)[ \t]+(numpy|scipy)\b"


class Submission(NamedTuple):
    name: str
    folder: str
    rules: dict[str, Settings]
    """The entries of `submissions.yaml` that fit it, by their globs."""

    @property
    def settings(self) -> Settings:
        return _merged(self.rules)


def _merged(rules: dict[str, Settings]) -> Settings:
    return {
        k: node for each in rules.values() for k, node in each.items() if node.value is not None
    }


def glob_pattern(glob: str) -> re.Pattern[str]:
    # `*` stops at `/`, braces give alternatives, and a folder stands for all below it.
    depth = 0
    pattern = ""
    for character in glob.rstrip("/"):
        depth += (character == "{") - (character == "}")
        special = {"*": "[^/]*", "{": "(?:", "}": ")", ",": "|" if depth else ","}
        balanced = character not in "{}" or (glob.count("{") == glob.count("}") and depth >= 0)
        pattern += special[character] if character in special and balanced else re.escape(character)
    return re.compile(f"{pattern}(?:/.*)?")


def _python(draft: Draft, engine: Engine) -> str:
    """Returns the language that stands for the format's Python 3, which is PyPy."""
    try:
        engine.toolchain(draft.languages.by_id["pypy"])
    except ToolchainMissingError:
        draft.lose(
            "Kattis runs Python under PyPy, which is missing here (install pypy3 and import "
            "again). CPython stands in, and is slower",
            Consequence.TIME_LIMIT_MAY_DIFFER,
        )
        return "python"
    draft.notes.append(Remark("Python runs under PyPy, as on Kattis; see 'languages' in the spec"))
    return "pypy"


def _stated_language(path: Path, code: str, python: str) -> str:
    """Returns our name for the language, or nothing where the file's extension is enough."""
    if code == "python2" or (not code and is_python_2(path)):
        return "python2"
    sources = (each.read_bytes() for each in python_sources(path))
    if code in ("", "python3") and any(re.search(_NEEDS_CPYTHON, s, re.M) for s in sources):
        return "python"
    return {"python3": python, "python3numpy": "python"}.get(code, code)


def add_submissions(package: Path, draft: Draft, engine: Engine) -> Iterator[Submission]:
    listed = read_settings(package / "submissions/submissions.yaml", dict(draft.constants))
    python = _python(draft, engine)
    languages = draft.spec["languages"] = {}
    unmatched = dict.fromkeys(listed)
    for folder in visible_entries(package / "submissions"):
        if folder.is_file() and folder.name != "submissions.yaml":
            draft.lose(
                f"submissions/{folder.name} was left out: it is in no folder",
                Consequence.SOLUTION_NOT_JUDGED,
            )
        for path in visible_entries(folder):
            label = f"{folder.name}/{path.name}"
            rules = {g: n.mapping() for g, n in listed.items() if glob_pattern(g).fullmatch(label)}
            for glob in rules:
                unmatched.pop(glob, None)
            settings = _merged(rules)
            language = _stated_language(path, text(settings, "language"), python)
            if language and language not in draft.languages.by_id:
                draft.lose(
                    f"{label} was left out: its language is {language}",
                    Consequence.SOLUTION_NOT_JUDGED,
                )
                continue
            name = draft.add_solution(path, "AC", folder.name)
            if language:
                languages[name] = language
            _start_at(draft, name, text(settings, "entrypoint"))
            try:
                draft.languages.detect(path, language)
            except UsageError as error:
                draft.lose(
                    f"{label} will be skipped: {error.problem}", Consequence.SOLUTION_NOT_JUDGED
                )
            else:
                is_model = "model_solution" in settings and settings["model_solution"].boolean()
                if folder.name == "accepted" and (is_model or "reference" not in draft.spec):
                    draft.spec["reference"] = name
            yield Submission(name, folder.name, rules)
    for glob in unmatched:
        if "/" in glob or "." in glob:  # a bare folder name only sets defaults
            feature = f"'{glob}' in submissions.yaml fits no submission"
            draft.lose(feature, Consequence.PROMISE_NOT_CHECKED)
    if python == "pypy":
        languages |= {f"*{extension}": python for extension in (".py", ".py3")}


def _start_at(draft: Draft, name: str, entry: str) -> None:
    path = draft.solutions / name
    if python_sources(path):
        if not has_python_entry(draft.supplied / "python"):
            name_python_entry(path, entry)
    elif entry and path.is_dir():
        draft.lose(
            f"{name}: its entry point, {entry}, is not enforced", Consequence.SOLUTION_MAY_FAIL
        )

"""The submissions of a Kattis package, and the verdicts that it promises for them."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from judge.exchange.archive import visible_entries
from judge.exchange.draft import Draft
from judge.exchange.kattis_data import Settings, read_settings
from judge.workspace.discovery import walk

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


class Submission(NamedTuple):
    name: str
    bounds_time_limit: bool


class Promises(NamedTuple):
    legacy: bool
    max_score: float | None
    """None unless it is a scoring problem."""
    partial_scores: bool
    tests_fitting: Callable[[re.Pattern[str]], list[str]]


def glob_pattern(glob: str) -> re.Pattern[str]:
    """`*` stops at `/`, braces give alternatives, and a folder stands for all below it."""
    depth = 0
    pattern = ""
    for character in glob.rstrip("/"):
        depth += (character == "{") - (character == "}")
        special = {"*": "[^/]*", "{": "(?:", "}": ")", ",": "|" if depth else ","}
        balanced = character not in "{}" or (glob.count("{") == glob.count("}") and depth >= 0)
        pattern += special[character] if character in special and balanced else re.escape(character)
    return re.compile(f"{pattern}(?:/.*)?")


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


def _is_python_2(path: Path) -> bool:
    files = [path / name for name in walk(path)] if path.is_dir() else [path]
    return any(
        each.suffix == ".py2"
        or (each.suffix == ".py" and re.match(rb"#!.*python2", each.read_bytes()))
        for each in files
    )


def name_python_entry(folder: Path, entry: str | None) -> None:
    """Where the main file of a Python program has another name, a `__main__.py` starts it."""
    sources = (
        sorted(name for name in walk(folder) if name.endswith(".py")) if folder.is_dir() else []
    )
    named = any(Path(name).stem.lower() in ("main", "__main__") for name in sources)
    if len(sources) > 1 and (entry in sources or not named) and entry != "__main__.py":
        module = Path(entry if entry in sources and entry else sources[0]).stem
        code = (
            f"import runpy\n\nrunpy.run_module({module!r}, run_name='__main__', alter_sys=True)\n"
        )
        (folder / "__main__.py").write_text(code, "utf-8")


def import_submissions(package: Path, draft: Draft, promises: Promises) -> Iterator[Submission]:
    listed = read_settings(package / "submissions/submissions.yaml", dict(draft.constants))
    for folder in visible_entries(package / "submissions"):
        for path in visible_entries(folder):
            label = f"{folder.name}/{path.name}"
            if _is_python_2(path):
                draft.notes.append(f"{label} was left out: it is Python 2")
                continue
            rules = {g: n.mapping() for g, n in listed.items() if glob_pattern(g).fullmatch(label)}
            expectation = _expectation(folder.name, rules, promises)
            plain = expectation == {"permitted": ["AC"]}
            name = draft.add_solution(path, "AC" if plain else expectation, folder.name)
            settings = {key: node for each in rules.values() for key, node in each.items()}
            entry = settings["entrypoint"].text() if "entrypoint" in settings else None
            name_python_entry(draft.solutions / name, entry)
            by_group = (node.mapping() for key, node in settings.items() if key not in _KEYS)
            if "message" in settings or any(
                each.keys() & {"score", "message"} for each in by_group
            ):
                draft.notes.append(f"{label}: promised messages and groups' scores are not checked")
            if not (path.is_dir() or draft.languages.of_file(name)):
                draft.notes.append(f"{label} will be skipped: unknown language")
            elif folder.name == "accepted" and (
                "reference" not in draft.spec or "model_solution" in settings
            ):
                draft.spec["reference"] = name
            use = settings["use_for_time_limit"].text() if "use_for_time_limit" in settings else ""
            never_slow = "TLE" not in expectation.get("permitted", ["TLE"])
            yield Submission(name, use == "lower" or (never_slow and use.lower() != "false"))

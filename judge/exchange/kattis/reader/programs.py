"""The validators of a Kattis package, and the files that it adds to submissions."""

import ast
import re
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from judge.exchange.archive import visible_entries
from judge.exchange.draft import Draft
from judge.exchange.kattis.reader.data import Case, words
from judge.exchange.notes import (
    Consequence,
    UnrepresentableError,
)
from judge.languages.sources import CompileError
from judge.model.errors import UsageError
from judge.workspace.discovery import walk
from judge.workspace.nodes import Node

LANGUAGE_FOLDERS = {"python": "python3"}
"""The format's names for languages, where they differ from ours."""
_HEADERS = (".h", ".hh", ".hpp")


def python_sources(path: Path) -> list[Path]:
    files = sorted(path / name for name in walk(path)) if path.is_dir() else [path]
    return [each for each in files if each.suffix in (".py", ".py2", ".py3") and each.is_file()]


def is_python_2(path: Path) -> bool:
    """Says whether a program is marked as Python 2, or cannot be anything else."""

    def shows_it(source: Path) -> bool:
        code = source.read_bytes()
        prints = re.search(rb"(?m)(^|:)[ \t]*print +[^(\s=]", code) and not _parses(source)
        reads = b"raw_input(" in code and not re.search(
            rb"raw_input *=|= *raw_input\b[^(]|NameError|version", code
        )
        return bool(prints or reads or re.match(rb"#!.*python2", code))

    return any(each.suffix == ".py2" or shows_it(each) for each in python_sources(path))


def has_python_entry(folder: Path) -> bool:
    return any(each.stem.lower() in ("main", "__main__") for each in python_sources(folder))


def name_python_entry(folder: Path, entry: str = "") -> None:
    # Where the main file of a Python program has another name, a `__main__.py` starts it.
    modules = (
        [".".join(p.relative_to(folder).with_suffix("").parts) for p in python_sources(folder)]
        if folder.is_dir()
        else []
    )
    wanted = entry.removesuffix(".py").replace("/", ".")
    if len(modules) < 2 or wanted == "__main__":
        return
    if wanted in modules or not has_python_entry(folder):
        module = wanted if wanted in modules else modules[0]
        code = (
            f"import runpy\n\nrunpy.run_module({module!r}, run_name='__main__', alter_sys=True)\n"
        )
        (folder / "__main__.py").write_text(code, "utf-8")


def _parses(source: Path) -> bool:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            ast.parse(source.read_bytes())
        except (SyntaxError, ValueError):
            return False
    return True


def _by_name(node: Node) -> dict[str, Node | None]:
    """Returns the arguments for each validator that a map names, in either of its two forms."""
    entries = node.mapping()
    if entries and set(entries) <= {"name", "flags"}:
        return {entries["name"].text() if "name" in entries else "": entries.get("flags")}
    return dict(entries)


def arguments_for(program: Path | None, node: Node | None) -> list[str]:
    """Returns a program's arguments or, without one, those of the default output validator."""
    if node is None or not isinstance(node.value, dict):
        return words(node)
    names = ("", program.name, program.stem) if program else None
    fitting = (flags for name, flags in _by_name(node).items() if not names or name in names)
    return words(next(fitting, None))


def _programs_in(folder: Path) -> list[Path]:
    """Returns the programs in a folder of validators. One with its own scripts is one program."""
    if any((folder / script).is_file() for script in ("build", "run")):
        return [folder]
    return [
        each for each in visible_entries(folder) if each.suffix not in (*_HEADERS, ".md", ".txt")
    ]


def find_output_validator(package: Path, cases: list[Case], legacy: bool) -> Path | None:
    folder = package / "output_validators"
    programs = _programs_in(folder)
    # DOMjudge takes the newer name in a legacy package too.
    single = package / "output_validator"
    entries = visible_entries(single)
    if entries and not (legacy and programs):
        return entries[0] if len(entries) == 1 and entries[0].is_dir() else single
    known = {name: each for each in programs for name in (each.name, each.stem)}
    used = set()
    for case in cases if programs else ():
        node = case.validator_setting("output")
        names = list(_by_name(node)) if node and isinstance(node.value, dict) else []
        for name in filter(None, names):
            if node and name not in known:
                raise node.error(f"there is no output validator '{name}'", "Correct the name.")
        used |= {known[name] for name in names if name} or set(programs)
    if len(used) > 1:
        raise UnrepresentableError("several output validators", folder)
    return next(iter(used or programs), None)


def add_validator(draft: Draft, path: Path, time_s: float) -> dict[str, Any]:
    """Copies it beside the spec, and returns its entry there."""
    if draft.languages.detect(path, is_helper=True).family.is_python and is_python_2(path):
        if not all(map(_parses, python_sources(path))):
            raise UnrepresentableError("a validator in Python 2", path)
        feature = f"{path.name} is marked as Python 2, but will run under Python 3"
        draft.lose(feature, Consequence.VERDICTS_MAY_DIFFER)
    for header in visible_entries(path.parent) if path.is_file() else ():
        if header.suffix in _HEADERS and not (draft.folder / header.name).exists():
            draft.add_beside_spec(header)
    name = draft.add_beside_spec(path)
    name_python_entry(draft.folder / name)
    return {"program": name, "protocol": "kattis", "time_limit": f"{time_s:g}s"}


def _add_checktestdata(draft: Draft, path: Path, time_s: float) -> dict[str, Any]:
    """Copies a Checktestdata file beside the spec, and returns its entry there."""
    from judge.languages.checktestdata import as_python

    name = draft.add_beside_spec(path)
    try:
        as_python(draft.folder / name)
    except CompileError as error:
        (draft.folder / name).unlink()
        draft.used.discard(path)
        raise UsageError(str(error)) from None
    return {"program": name, "time_limit": f"{time_s:g}s"}


def add_input_validators(
    package: Path,
    draft: Draft,
    cases: list[Case],
    globs: Callable[[list[Case]], list[str]],
    time_s: float,
) -> None:
    validators = draft.spec["validator"] = []
    paths = _programs_in(package / "input_validators")
    paths += _programs_in(package / "input_format_validators")
    for path in paths:
        try:
            if path.suffix == ".ctd":  # which takes no arguments
                validators.append(_add_checktestdata(draft, path, time_s))
                continue
            program = add_validator(draft, path, time_s)
        except UsageError as error:
            feature = f"the input validator {path.name} was left out: {error.problem}"
            draft.lose(feature, Consequence.INPUTS_NOT_VALIDATED)
            continue
        by_args: dict[tuple[str, ...], list[Case]] = {}
        for case in cases:
            args = arguments_for(path, case.validator_setting("input"))
            by_args.setdefault(tuple(args), []).append(case)
        for key, own in by_args.items():
            entry = dict(program)
            if key:
                entry["args"] = list(key)
            if len(by_args) > 1:
                entry["tests"] = globs(own)
            validators.append(entry)
        if len(by_args) > 1:
            feature = (
                f"{path.name} needs a group's arguments, and skips new tests outside the groups"
            )
            draft.lose(feature, Consequence.INPUTS_NOT_VALIDATED)
    _note_unclaimed_arguments(draft, cases, paths)


def _note_unclaimed_arguments(draft: Draft, cases: list[Case], validators: list[Path]) -> None:
    named: set[str] = set()
    for case in cases:
        node = case.validator_setting("input")
        if node and isinstance(node.value, dict):
            named.update(_by_name(node))
    known = {name for path in validators for name in (path.name, path.stem)}
    for name in sorted(named - known - {""}):
        feature = f"there are arguments for '{name}', but no input validator of that name"
        draft.lose(feature, Consequence.INPUTS_NOT_VALIDATED)


def add_included_files(package: Path, draft: Draft) -> None:
    names = {theirs: ours for ours, theirs in LANGUAGE_FOLDERS.items()}
    folders = {each.name: each for each in visible_entries(package / "include")}
    for name, folder in folders.items():
        language = names.get(name, name)
        if language not in (*draft.languages.by_id, "default") or not folder.is_dir():
            feature = f"include/{name} was left out: it is for no language known here"
            draft.lose(feature, Consequence.SOLUTION_MAY_FAIL)
        elif LANGUAGE_FOLDERS.get(name) not in folders:
            for path in visible_entries(folder):
                draft.supply(language, path)
    if "c" in folders and "cpp" not in folders:
        draft.supply("cpp", *visible_entries(package / "include/default"))

"""Finds and imports the input validators and the output validator of a Kattis package."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from judge.exchange.archive import visible_entries
from judge.exchange.draft import Draft
from judge.exchange.kattis.reader import python_programs
from judge.exchange.kattis.reader.data import DataCase
from judge.exchange.kattis.reader.keys import words
from judge.exchange.notes import Consequence, UnrepresentableError
from judge.languages.sources import CompileError
from judge.model.errors import UsageError
from judge.workspace.nodes import Node

_HEADERS = (".h", ".hh", ".hpp")
_NOT_PROGRAMS = (*_HEADERS, ".md", ".txt")
_ANY_VALIDATOR = ""

GlobsForCases = Callable[[list[DataCase]], list[str]]
"""Returns the globs for the tests that some cases were stored as."""


def arguments_for(program: Path | None, node: Node | None) -> list[str]:
    """Returns a validator's arguments from a key such as `input_validator_args`.

    The key holds either the arguments for all validators, or a map by their names. A program of
    None is the default output validator, which takes the first entry of a map.
    """
    if node is None or not isinstance(node.value, dict):
        return words(node)
    for name, arguments in _arguments_by_name(node).items():
        if program is None or name in (_ANY_VALIDATOR, program.name, program.stem):
            return words(arguments)
    return []


def _arguments_by_name(node: Node) -> dict[str, Node | None]:
    """Reads a map, which is either `{NAME: ARGUMENTS, ...}` or `{name: NAME, flags: ARGUMENTS}`."""
    entries = node.mapping()
    if entries and set(entries) <= {"name", "flags"}:
        name = entries["name"].text() if "name" in entries else _ANY_VALIDATOR
        return {name: entries.get("flags")}
    return dict(entries)


def _validators_named(node: Node | None) -> list[str]:
    """Returns the validators that a key of arguments names, if it is a map."""
    if node is None or not isinstance(node.value, dict):
        return []
    return [name for name in _arguments_by_name(node) if name != _ANY_VALIDATOR]


def _by_name(programs: list[Path]) -> dict[str, Path]:
    """Returns each program under its name, both with and without its extension."""
    return {name: path for path in programs for name in (path.name, path.stem)}


def _programs_in(folder: Path) -> list[Path]:
    """Returns the programs in a folder of validators. One with its own scripts is one program."""
    if (folder / "build").is_file() or (folder / "run").is_file():
        return [folder]
    return [path for path in visible_entries(folder) if path.suffix not in _NOT_PROGRAMS]


def find_output_validator(package: Path, cases: list[DataCase], *, is_legacy: bool) -> Path | None:
    """Returns the program in `output_validator/`, or the one in the older `output_validators/`."""
    old_folder = package / "output_validators"
    programs = _programs_in(old_folder)
    # DOMjudge takes the newer name in a legacy package too.
    new_folder = package / "output_validator"
    entries = visible_entries(new_folder)
    if entries and not (is_legacy and programs):
        is_wrapped = len(entries) == 1 and entries[0].is_dir()
        return entries[0] if is_wrapped else new_folder
    if not programs:
        return None
    used = _output_validators_used(programs, cases)
    if len(used) > 1:
        raise UnrepresentableError("several output validators", old_folder)
    return used.pop() if used else programs[0]


def _output_validators_used(programs: list[Path], cases: list[DataCase]) -> set[Path]:
    """Returns the programs that judge any case. A case that names none is judged by all."""
    known = _by_name(programs)
    used: set[Path] = set()
    for case in cases:
        node = case.validator_arguments("output")
        names = _validators_named(node)
        if node is None or not names:
            used.update(programs)
            continue
        for name in names:
            if name not in known:
                raise node.error(f"there is no output validator '{name}'", "Correct the name.")
            used.add(known[name])
    return used


def add_validator(draft: Draft, path: Path, time_s: float, prefix: str) -> dict[str, Any]:
    """Copies a validator and the headers beside it. Returns its entry in the spec.

    If its name is taken, as when a package calls them all `validator`, it becomes PREFIX-NAME.
    """
    if draft.languages.detect(path, is_helper=True).family.is_python:
        _check_python_version(draft, path)
    if path.is_file():
        for sibling in visible_entries(path.parent):
            if sibling.suffix in _HEADERS and not (draft.folder / sibling.name).exists():
                draft.add_beside_spec(sibling)
    name = draft.add_beside_spec(path, prefix)
    python_programs.add_starter(draft.folder / name)
    return {"program": name, "protocol": "kattis", "time_limit": f"{time_s:g}s"}


def _check_python_version(draft: Draft, path: Path) -> None:
    """Refuses a validator in Python 2, unless it is also valid Python 3."""
    if not python_programs.is_python_2(path):
        return
    sources = python_programs.python_sources(path)
    if not all(python_programs.parses_as_python_3(source) for source in sources):
        raise UnrepresentableError("a validator in Python 2", path)
    feature = f"{path.name} is marked as Python 2, but will run under Python 3"
    draft.lose(feature, Consequence.VERDICTS_MAY_DIFFER)


def _add_checktestdata(draft: Draft, path: Path, time_s: float) -> dict[str, Any]:
    """Copies a Checktestdata file into the draft, if it parses. Returns its entry in the spec."""
    from judge.languages.checktestdata import as_python

    name = draft.add_beside_spec(path, prefix="input")
    try:
        as_python(draft.folder / name)
    except CompileError as error:
        (draft.folder / name).unlink()
        draft.used.discard(path)
        raise UsageError(str(error)) from None
    return {"program": name, "time_limit": f"{time_s:g}s"}


def add_input_validators(
    package: Path, draft: Draft, cases: list[DataCase], globs: GlobsForCases, time_s: float
) -> None:
    """Adds each input validator that can run here. The others are left out, with a note."""
    paths = _programs_in(package / "input_validators")
    paths += _programs_in(package / "input_format_validators")
    entries = []
    for path in paths:
        try:
            if path.suffix == ".ctd":  # which takes no arguments
                entries.append(_add_checktestdata(draft, path, time_s))
                continue
            entry = add_validator(draft, path, time_s, prefix="input")
        except UsageError as error:
            feature = f"the input validator {path.name} was left out: {error.problem}"
            draft.lose(feature, Consequence.INPUTS_NOT_VALIDATED)
            continue
        entries += _entries_with_arguments(draft, path, entry, cases, globs)
    draft.spec["validator"] = entries
    _note_unclaimed_arguments(draft, cases, paths)


def _entries_with_arguments(
    draft: Draft, path: Path, entry: dict[str, Any], cases: list[DataCase], globs: GlobsForCases
) -> list[dict[str, Any]]:
    """Returns a copy of an input validator's entry for each set of arguments that cases give it."""
    by_arguments: dict[tuple[str, ...], list[DataCase]] = {}
    for case in cases:
        arguments = tuple(arguments_for(path, case.validator_arguments("input")))
        by_arguments.setdefault(arguments, []).append(case)
    varies = len(by_arguments) > 1
    if varies:
        feature = f"{path.name} needs a group's arguments, and skips new tests outside the groups"
        draft.lose(feature, Consequence.INPUTS_NOT_VALIDATED)
    entries = []
    for arguments, its_cases in by_arguments.items():
        copy = dict(entry)
        if arguments:
            copy["args"] = list(arguments)
        if varies:
            copy["tests"] = globs(its_cases)
        entries.append(copy)
    return entries


def _note_unclaimed_arguments(draft: Draft, cases: list[DataCase], programs: list[Path]) -> None:
    named: set[str] = set()
    for case in cases:
        named.update(_validators_named(case.validator_arguments("input")))
    for name in sorted(named.difference(_by_name(programs))):
        feature = f"there are arguments for '{name}', but no input validator of that name"
        draft.lose(feature, Consequence.INPUTS_NOT_VALIDATED)

"""Writes a program into a Kattis package, either as it is or behind the adapter."""

import json
import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from judge.engine.engine import Engine
from judge.exchange.files import write_files
from judge.languages.language import Language, expand
from judge.languages.program import placeholder_values
from judge.languages.sources import Sources
from judge.model.problem import Problem
from judge.model.programs import Helper
from judge.model.units import MIB
from judge.sandbox.command import Caps

PROGRAMS = Path(__file__).parents[2] / "programs"
"""The folder of stand-alone programs that are copied into packages."""
PYTHON_ENTRIES = ("__main__.py", "main.py")
"""The file that the format starts, and the one that problemtools and BAPCtools start."""

_LONGEST_NAME = 200
_NAME_MATTERS = (".java", ".kt", "run", "build")
"""The endings of a main file that would stop working under another name."""
_CAPS = Caps(0, 0, memory_bytes=1024 * MIB, output_bytes=0, stack_bytes=8 * MIB)
"""The limits that fill the placeholders of a helper's command, such as the size of Java's heap."""
_START_ADAPTER = b'#!/bin/sh\nexec python3 "$(dirname "$0")/adapter.py"'


def legal_name(name: str) -> str:
    """Returns a name with only the characters that the format allows in a file's name."""
    return re.sub(r"[^a-zA-Z0-9_.-]+", "_", name).strip("-._")[:_LONGEST_NAME] or "unnamed"


def write_program(folder: Path, name: str, sources: Sources, reserved: Collection[str] = ()) -> str:
    """Writes a program as one file if it can be, and otherwise as a folder.

    Returns the name that it got, which is like `name`, but is neither taken nor reserved.
    """
    files = dict(sources.files)
    for unit in files.keys() & sources.units:
        if not files[unit].endswith(b"\n"):  # the format wants every text file to end so
            files[unit] += b"\n"
    stem, extension = os.path.splitext(legal_name(name))
    if len(files) == 1 and not sources.main.endswith(_NAME_MATTERS):
        _, extension = os.path.splitext(sources.main)
        name = _free_name(folder, stem, extension, reserved)
        write_files(folder, {name: files[sources.main]})
    else:
        name = _free_name(folder, stem, extension.replace(".", "_"), reserved)
        write_files(folder / name, files)
    return name


def _free_name(folder: Path, stem: str, ending: str, reserved: Collection[str]) -> str:
    while stem + ending in reserved or os.path.lexists(folder / (stem + ending)):
        stem += "_"
    return stem + ending


def write_adapted(
    folder: Path, engine: Engine, problem: Problem, roles: Mapping[str, Helper], **shared: object
) -> None:
    """Writes the helpers behind one program that speaks the Kattis protocol.

    `adapter.json` gets an entry for each helper, to which the settings in `shared` are added.
    """
    settings = {}
    files: dict[str, bytes] = {}
    for role, helper in roles.items():
        sources, language = engine.read_helper(problem, helper)
        built_main = engine.build_helper(problem, helper).program.main
        settings[role] = {
            "files": _add_flattened(files, role, sources),
            **_commands(language, sources, built_main),
            "args": helper.args,
            "protocol": helper.protocol,
            "full_points": helper.full_points,
            "uncaught": language.uncaught,
            "uncaught_in_thread": language.uncaught_in_thread,
            **shared,
        }
    files["adapter.py"] = (PROGRAMS / "adapter.py").read_bytes()
    files["adapter.json"] = json.dumps(settings, indent=1).encode() + b"\n"
    files["build"] = _START_ADAPTER + b" --build\n"
    files["run"] = _START_ADAPTER + b' "$@"\n'
    write_files(folder, files)


def _add_flattened(files: dict[str, bytes], role: str, sources: Sources) -> dict[str, str]:
    """Adds a helper's files to `files` under names without folders. Returns each one's new name.

    DOMjudge flattens subfolders and BAPCtools refuses them, so the adapter restores them itself.
    """
    flat_names = {}
    for name, content in sorted(sources.files.items()):
        flat_name = f"{role}-{legal_name(name)}"
        taken = {other.lower() for other in files}
        while flat_name.lower() in taken:
            flat_name = f"_{flat_name}"
        files[flat_name] = content
        flat_names[name] = flat_name
    return flat_names


def _commands(language: Language, sources: Sources, built_main: str) -> dict[str, Any]:
    """Returns the adapter's `run` command, and its `compile` commands, to be tried in order."""
    values = {
        **placeholder_values(language, _CAPS),
        "program": os.path.basename(language.program[0]),
        "includes": (),
        "sources": sources.units,
        "main": sources.main,
    }
    attempts = []
    if language.compile and not language.family.is_python:
        for standard in (*language.standards, ""):  # the last is the compiler's default
            flags = language.flags_for(standard)
            attempts.append(expand(language.compile, {**values, "flags": flags}))
    return {"compile": attempts, "run": expand(language.run, {**values, "main": built_main})}

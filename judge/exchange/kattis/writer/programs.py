"""A problem's programs as a Kattis package holds them."""

import json
import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from judge.engine.engine import Engine
from judge.languages.language import expand
from judge.languages.program import placeholder_values
from judge.languages.sources import Sources
from judge.model.problem import Problem
from judge.model.programs import Helper
from judge.model.units import MIB
from judge.sandbox.command import Caps

PROGRAMS = Path(__file__).parents[2] / "programs"
PYTHON_ENTRIES = ("__main__.py", "main.py")
"""The file that the format starts, and the one that problemtools and BAPCtools start."""
_CAPS = Caps(0, 0, memory_bytes=1024 * MIB, output_bytes=0, stack_bytes=8 * MIB)


_START_ADAPTER = b'#!/bin/sh\nexec python3 "$(dirname "$0")/adapter.py"'


def legal_name(name: str) -> str:
    return re.sub(r"[^a-zA-Z0-9_.-]+", "_", name).strip("-._")[:200] or "unnamed"


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        if name in ("build", "run"):
            (folder / name).chmod(0o755)


def write_program(folder: Path, name: str, sources: Sources, reserved: Collection[str] = ()) -> str:
    """Writes a program as one file if it can, and returns its name, which is not a reserved one."""
    files = dict(sources.files)
    for unit in files.keys() & sources.units:
        if not files[unit].endswith(b"\n"):  # the format wants every text file to end so
            files[unit] += b"\n"
    stem, extension = os.path.splitext(legal_name(name))
    name_matters = sources.main.endswith((".java", ".kt", "run", "build"))
    is_one_file = len(files) == 1 and not name_matters
    extension = os.path.splitext(sources.main)[1] if is_one_file else extension.replace(".", "_")
    while stem + extension in reserved or os.path.lexists(folder / (stem + extension)):
        stem += "_"
    if is_one_file:
        write_files(folder, {stem + extension: files[sources.main]})
    else:
        write_files(folder / (stem + extension), files)
    return stem + extension


def write_adapted(
    folder: Path, engine: Engine, problem: Problem, roles: Mapping[str, Helper], **more: object
) -> None:
    """Writes the helpers behind one program that speaks the Kattis protocol.

    DOMjudge flattens subfolders and BAPCtools refuses them, so `build` sorts the files out.
    `more` goes into each helper's settings.
    """
    settings = {}
    files: dict[str, bytes] = {}
    for role, helper in roles.items():
        sources, language = engine.read_helper(problem, helper)
        places = {}
        for name, content in sorted(sources.files.items()):
            flat = f"{role}-{legal_name(name)}"
            while flat.lower() in map(str.lower, files):
                flat = f"_{flat}"
            files[flat], places[name] = content, flat
        values = {
            **placeholder_values(language, _CAPS),
            "program": os.path.basename(language.program[0]),
            "includes": (),
            "sources": sources.units,
            "main": sources.main,
        }
        compiled = language.compile and not language.family.is_python
        flags = map(language.flags_for, (*language.standards, "") if compiled else ())
        started = {**values, "main": engine.build_helper(problem, helper).program.main}
        settings[role] = {
            "files": places,
            "compile": [expand(language.compile, {**values, "flags": each}) for each in flags],
            "run": expand(language.run, started),
            "args": helper.args,
            "protocol": helper.protocol,
            "full_points": helper.full_points,
            "uncaught": language.uncaught,
            "uncaught_in_thread": language.uncaught_in_thread,
            **more,
        }
    files |= {
        "adapter.py": (PROGRAMS / "adapter.py").read_bytes(),
        "adapter.json": json.dumps(settings, indent=1).encode() + b"\n",
        "build": _START_ADAPTER + b" --build\n",
        "run": _START_ADAPTER + b' "$@"\n',
    }
    write_files(folder, files)

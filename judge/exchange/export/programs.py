"""A problem's programs as a Kattis package holds them."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path

from judge.engine.engine import Engine
from judge.languages.language import expand
from judge.languages.program import placeholder_values
from judge.languages.sources import Sources
from judge.model.problem import Helper, Problem
from judge.model.units import MIB
from judge.sandbox.command import Caps

PROGRAMS = Path(__file__).parents[1] / "programs"
_CAPS = Caps(0, 0, memory_bytes=1024 * MIB, output_bytes=0, stack_bytes=8 * MIB)


def legal_name(name: str) -> str:
    return re.sub(r"[^a-zA-Z0-9_.-]+", "_", name).strip("-._")[:200] or "unnamed"


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        if name in ("build", "run"):
            (folder / name).chmod(0o755)


def write_program(folder: Path, name: str, sources: Sources) -> str:
    """Writes a program as one file if it can, and returns its name. Java's needs a folder."""
    stem, extension = os.path.splitext(legal_name(name))
    alone = len(sources.files) == 1 and not sources.main.endswith((".java", "run", "build"))
    extension = os.path.splitext(sources.main)[1] if alone else extension.replace(".", "_")
    while os.path.lexists(folder / f"{stem}{extension}"):
        stem += "_"
    if alone:
        write_files(folder, {f"{stem}{extension}": sources.files[sources.main]})
    else:
        write_files(folder / f"{stem}{extension}", sources.files)
    return stem + extension


def scripts(place: str = "") -> dict[str, bytes]:
    """Returns `build` and `run` for an adapter that lies there."""
    start = f'#!/bin/sh\nexec python3 "$(dirname "$0")/{place}adapter.py"'
    return {"build": f"{start} --build\n".encode(), "run": f'{start} "$@"\n'.encode()}


def write_adapted(
    folder: Path, engine: Engine, problem: Problem, roles: Mapping[str, Helper], **more: object
) -> None:
    """Writes the helpers behind one program that speaks the Kattis protocol.

    DOMjudge flattens a validator's folder, so this one is flat, and `build` sorts its files out.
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
        compiled = language.compile and language.kind != "python"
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
        "adapter.json": json.dumps(settings, indent=1).encode(),
        **scripts(),
    }
    write_files(folder, files)

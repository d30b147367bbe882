"""Writes the sample dialogues, the attachments and the checks of a Kattis package.

Each function returns the notes on what it wrote.
"""

import io
import shutil
import zipfile
from collections.abc import Mapping
from pathlib import Path

from judge.authoring.statement.samples import samples_of
from judge.engine.engine import Engine
from judge.exchange.archive import visible_entries
from judge.exchange.files import write_files
from judge.exchange.kattis.names import CHECK_EXTENSIONS, CHECK_FOLDERS
from judge.exchange.kattis.writer.dialect import Dialect
from judge.exchange.kattis.writer.programs import legal_name
from judge.exchange.kattis.writer.validators import input_flags
from judge.exchange.notes import Consequence, Loss, Note, Remark
from judge.model.problem import Problem, TestCase
from judge.workspace import checks
from judge.workspace.discovery import walk


def write_dialogues(
    engine: Engine, problem: Problem, package: Path, tests: Mapping[str, Path], dialect: Dialect
) -> list[Note]:
    """Writes each sample's dialogue. `tests` says where the tests lie, less their extension."""
    notes: list[Note] = []
    for name, sample in samples_of(engine, problem).items():
        lines = [f"{line}\n" for line in sample.dialogue if not line.startswith("...")]
        if not lines:
            continue
        if len(lines) < len(sample.dialogue):
            feature = f"the dialogue of {name} is too long, and part of it is left out"
            notes.append(Loss(feature, Consequence.NOT_SHOWN))
        stem = tests[name].name if name in tests else legal_name(name)
        files = {f"{stem}.interaction": "".join(lines).encode()}
        if dialect.has_legacy_layout:
            write_files(package / "data/sample", files)
        elif name in tests:
            # Without these, solvers could download the jury's own input.
            files[f"{stem}.in.download"] = _one_side(lines, "<")
            files[f"{stem}.ans.download"] = _one_side(lines, ">")
            write_files(package / "data/sample", files)
        else:
            notes.append(Remark(f"the dialogue {name} has no input, so it is an attachment"))
            write_files(package / "attachments", files)
    return notes


def _one_side(dialogue: list[str], mark: str) -> bytes:
    """Returns what one side said: `<` marks the interactor's lines, and `>` the solution's."""
    return "".join(line.removeprefix(mark) for line in dialogue if line.startswith(mark)).encode()


def write_attachments(problem: Problem, folder: Path) -> list[Note]:
    """Writes the attachments. The format wants plain names, and a zip in place of a folder."""
    notes: list[Note] = []
    for path in visible_entries(problem.folder / "attachments"):
        if path.is_dir() and path.name == "templates":  # the one folder that the format allows
            files = {name: (path / name).read_bytes() for name in walk(path)}
            write_files(folder / path.name, files)
            continue
        name = _write_attachment(path, folder)
        if name != path.name:
            notes.append(Loss(f"the attachment {path.name} is now {name}", Consequence.RENAMED))
    return notes


def _write_attachment(path: Path, folder: Path) -> str:
    """Writes a file, or a zip of a folder, and returns the name that it got."""
    name = legal_name(path.name)
    if path.is_dir():
        name += ".zip"
    while (folder / name).exists():
        name = f"_{name}"
    if path.is_dir():
        write_files(folder, {name: _as_zip(path)})
    else:
        write_files(folder, {name: path.read_bytes()})
        shutil.copymode(path, folder / name)
    return name


def _as_zip(folder: Path) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in sorted(walk(folder)):
            archive.write(folder / name, f"{folder.name}/{name}")
    return content.getvalue()


def write_checks(problem: Problem, folder: Path) -> list[Note]:
    """Writes the cases that test the validators, each kind into a folder of its own."""
    notes: list[Note] = []
    for check in checks.checks_in(problem.folder):
        if not check.kind:
            feature = f"the check {check.name} is left out: it is of no known kind"
            notes.append(Loss(feature, Consequence.VALIDATORS_NOT_TESTED))
        elif check.kind == "invalid-input" and input_flags(problem, TestCase(check.name, b"")):
            feature = f"the check {check.name} is left out: it needs its group's rules"
            notes.append(Loss(feature, Consequence.VALIDATORS_NOT_TESTED))
        else:
            for path in check.files:
                if path.is_file():
                    name = legal_name(check.name) + CHECK_EXTENSIONS[path.suffix]
                    write_files(folder / CHECK_FOLDERS[check.kind], {name: path.read_bytes()})
    return notes

"""The parts of a Kattis package that people read: statements, attachments, credits and checks."""

import io
import shutil
import uuid
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from judge.authoring.statement import latex, markdown
from judge.authoring.statement.markdown import Statement
from judge.authoring.statement.samples import samples_of
from judge.engine.engine import Engine
from judge.exchange.archive import visible_entries
from judge.exchange.kattis.reader.extras import CHECK_EXTENSIONS, CHECK_FOLDERS
from judge.exchange.kattis.writer.programs import legal_name, write_files
from judge.exchange.kattis.writer.validators import input_flags
from judge.exchange.notes import (
    Consequence,
    Loss,
    Note,
    Remark,
)
from judge.model.errors import UsageError
from judge.model.problem import Problem, TestCase
from judge.workspace import checks
from judge.workspace.discovery import walk

_POLYGON_LANGUAGES = {"english": "en", "russian": "ru", "chinese": "zh", "spanish": "es"}
_POLYGON_SECTIONS = ("legend", "input", "output", "interaction", "scoring", "notes")


def write_statements(
    problem: Problem, folder: Path, is_legacy: bool, notes: list[Note]
) -> dict[str, str]:
    """Returns the title in each language."""
    title, names = problem.title or problem.id, problem.credits.about.get("name")
    titles = {}
    if (problem.folder / "statement").is_dir():
        shutil.copytree(problem.folder / "statement", folder)
    for extension in ("tex", "pdf"):
        for language, path in markdown.in_package(problem, extension).items():
            titles[language] = (names.get(language) if isinstance(names, dict) else None) or title
            if not is_legacy:
                (folder / path.name).rename(folder / f"problem.{language}.{extension}")
    for language, name, content in _from_polygon(problem, title):
        write_files(folder, {name: content})
        titles[language] = title
    own = markdown.statements_of(problem)
    blank = {"en": Statement(folder, "en", title, "")}
    for language, statement in (own if own or titles else blank).items():
        for old in folder.glob("problem*"):
            if old.name in (f"problem{x}.{e}" for e in ("md", "tex") for x in _marks(language)):
                old.unlink()
        images = _write_images(statement, folder, is_legacy, notes)
        text = latex.as_latex(statement, images) if is_legacy else statement.body
        if not text.endswith("\n"):
            text += "\n"
        write_files(folder, {f"problem.{language}.{'tex' if is_legacy else 'md'}": text.encode()})
        titles[language] = statement.title
    return titles


def _marks(language: str) -> list[str]:
    """Returns the ways in which a file's name may state this language."""
    return [".en", ""] if language == "en" else [f".{language}"]


def _write_images(
    statement: Statement, folder: Path, is_legacy: bool, notes: list[Note]
) -> dict[str, str]:
    names = {}
    for address in statement.images():
        try:
            path = statement.image(address)
        except UsageError as error:
            notes.append(Loss(f"{statement.path.name}: {error.problem}", Consequence.NOT_SHOWN))
            continue
        name = str(path.relative_to(statement.path.parent))
        names[address] = legal_name(name) if is_legacy else name
        write_files(folder, {names[address]: path.read_bytes()})
        if is_legacy and path.suffix.lower() not in (".png", ".jpg", ".jpeg"):
            notes.append(Loss(f"LaTeX cannot show {name} (save it as PNG)", Consequence.NOT_SHOWN))
        if any(part != legal_name(part) for part in Path(names[address]).parts):
            feature = f"the format ignores a file with a name like {name} (rename it)"
            notes.append(Loss(feature, Consequence.NOT_SHOWN))
    return names


def _from_polygon(problem: Problem, title: str) -> Iterator[tuple[str, str, bytes]]:
    """Yields the language, name and content of each file for a statement in Polygon's sections."""
    for folder in sorted(problem.folder.glob("statement-sections/*/")):
        language = _POLYGON_LANGUAGES.get(folder.name, folder.name[:2])
        parts = [f"\\problemname{{{latex.escaped(title)}}}\n".encode()]
        for name in (each for each in _POLYGON_SECTIONS if (folder / f"{each}.tex").is_file()):
            heading = "" if name == "legend" else f"\\section*{{{name.title()}}}\n"
            parts.append(heading.encode() + (folder / f"{name}.tex").read_bytes())
        yield language, f"problem.{language}.tex", b"\n".join(parts)
        images = (
            each for each in folder.iterdir() if each.suffix in (*markdown.IMAGE_TYPES, ".pdf")
        )
        yield from ((language, each.name, each.read_bytes()) for each in images)


def write_dialogues(
    engine: Engine, problem: Problem, package: Path, paths: Mapping[str, Path], is_legacy: bool
) -> list[Note]:
    """Writes each sample's dialogue. `paths` says where the tests lie, less their extension."""
    notes: list[Note] = []
    for name, sample in samples_of(engine, problem).items():
        lines = [f"{line}\n" for line in sample.dialogue if not line.startswith("...")]
        if not lines:
            continue
        if len(lines) < len(sample.dialogue):
            feature = f"the dialogue of {name} is too long, and part of it is left out"
            notes.append(Loss(feature, Consequence.NOT_SHOWN))
        stem = paths[name].name if name in paths else legal_name(name)
        files = {f"{stem}.interaction": "".join(lines).encode()}
        if not is_legacy and name not in paths:
            notes.append(Remark(f"the dialogue {name} has no input, so it is an attachment"))
            write_files(package / "attachments", files)
            continue
        if not is_legacy:  # without these, solvers could download the jury's own input
            for mark, extension in (("<", "in"), (">", "ans")):
                said = "".join(line[1:] for line in lines if line.startswith(mark))
                files[f"{stem}.{extension}.download"] = said.encode()
        write_files(package / "data/sample", files)
    return notes


def write_attachments(problem: Problem, folder: Path, notes: list[Note]) -> None:
    """Writes the attachments. The format wants plain names, and a zip in place of a folder."""
    for path in visible_entries(problem.folder / "attachments"):
        if path.is_dir() and path.name == "templates":
            write_files(folder / path.name, {n: (path / n).read_bytes() for n in walk(path)})
            continue
        name = legal_name(path.name) + (".zip" if path.is_dir() else "")
        while (folder / name).exists():
            name = f"_{name}"
        write_files(folder, {name: _as_zip(path) if path.is_dir() else path.read_bytes()})
        if path.is_file():
            shutil.copymode(path, folder / name)
        if name != path.name:
            notes.append(Loss(f"the attachment {path.name} is now {name}", Consequence.RENAMED))


def _as_zip(folder: Path) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in sorted(walk(folder)):
            archive.write(folder / name, f"{folder.name}/{name}")
    return content.getvalue()


def write_checks(problem: Problem, folder: Path, notes: list[Note]) -> None:
    """Writes the cases that test the validators, each kind into a folder of its own."""
    for check in checks.checks_in(problem.folder):
        if not check.kind:
            feature = f"the check {check.name} is left out: it is of no known kind"
            notes.append(Loss(feature, Consequence.VALIDATORS_NOT_TESTED))
        elif check.kind == "invalid-input" and input_flags(problem, TestCase(check.name, b"")):
            feature = f"the check {check.name} is left out: it needs its group's rules"
            notes.append(Loss(feature, Consequence.VALIDATORS_NOT_TESTED))
        else:
            for path in filter(Path.is_file, check.files):
                name = legal_name(check.name) + CHECK_EXTENSIONS[path.suffix]
                write_files(folder / CHECK_FOLDERS[check.kind], {name: path.read_bytes()})


def about_keys(problem: Problem, is_legacy: bool, notes: list[Note]) -> dict[str, Any]:
    """Returns the keys of `problem.yaml` that say whose the problem is."""
    keys = {"source": problem.credits.source, **problem.credits.about}
    keys.setdefault(
        "uuid", str(uuid.uuid5(uuid.NAMESPACE_URL, f"{problem.credits.source}#{problem.id}"))
    )
    keys.pop("name", None)
    has_owner = any(keys.get(key) for key in ("rights_owner", "credits", "source"))
    if keys.get("license", "unknown") not in ("unknown", "public domain") and not has_owner:
        feature = "'about:' has a licence, but no 'rights_owner' or 'credits'"
        notes.append(Loss(feature, Consequence.PACKAGE_MAY_BE_REFUSED))
    if not is_legacy:
        if isinstance(keys.get("keywords"), str):
            keys["keywords"] = keys["keywords"].split()
        return keys
    credits, source = keys.pop("credits", None), keys.pop("source")
    credits = credits if isinstance(credits, dict) else {"authors": credits}
    authors = credits.get("authors")
    people = authors if isinstance(authors, list) else [authors or ""]
    keys["author"] = ", ".join(p.get("name", "") if isinstance(p, dict) else p for p in people)
    first, *others = source if isinstance(source, list) and source else [source]
    named = first if isinstance(first, dict) else {"name": first}
    keys |= {"source": named.get("name"), "source_url": named.get("url")}
    if isinstance(keys.get("keywords"), list):
        keys["keywords"] = " ".join(keys["keywords"])
    lost = [key for key in ("version", "embargo_until") if keys.pop(key, None)]
    lost += sorted(credits.keys() - {"authors"})
    if others:
        lost.append("further sources")
    for name in lost:
        notes.append(Loss(f"only --format 2025-09 has a place for {name}", Consequence.NOT_SHOWN))
    return keys

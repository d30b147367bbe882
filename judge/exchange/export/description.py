"""The parts of a Kattis package that people read: statements, attachments, credits and checks."""

import shutil
import uuid
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from judge.authoring.statement import latex, markdown
from judge.authoring.statement.markdown import Statement
from judge.authoring.statement.samples import samples_of
from judge.engine.engine import Engine
from judge.exchange.export.programs import legal_name, write_files
from judge.exchange.export.validators import input_flags
from judge.exchange.kattis_extras import CHECK_EXTENSIONS, CHECK_FOLDERS
from judge.model.errors import UsageError
from judge.model.problem import Problem, TestCase
from judge.workspace import checks

_POLYGON_LANGUAGES = {"english": "en", "russian": "ru", "chinese": "zh", "spanish": "es"}
_POLYGON_SECTIONS = ("legend", "input", "output", "interaction", "scoring", "notes")


def write_statements(
    problem: Problem, folder: Path, is_legacy: bool, notes: list[str]
) -> dict[str, str]:
    """Returns the title in each language."""
    title, names = problem.title or problem.id, problem.about.get("name")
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
        write_files(folder, {f"problem.{language}.{'tex' if is_legacy else 'md'}": text.encode()})
        titles[language] = statement.title
    return titles


def _marks(language: str) -> list[str]:
    return [f".{language}", *[""] * (language == "en")]


def _write_images(
    statement: Statement, folder: Path, is_legacy: bool, notes: list[str]
) -> dict[str, str]:
    names = {}
    for address in statement.images():
        try:
            path = statement.image(address)
        except UsageError as error:
            notes.append(f"{statement.path.name}: {error.problem}")
            continue
        name = str(path.relative_to(statement.path.parent))
        names[address] = legal_name(name) if is_legacy else name
        write_files(folder, {names[address]: path.read_bytes()})
        if is_legacy and path.suffix.lower() not in (".png", ".jpg", ".jpeg"):
            notes.append(f"LaTeX cannot show {name}; save it as PNG")
    return names


def _from_polygon(problem: Problem, title: str) -> Iterator[tuple[str, str, bytes]]:
    """Yields the language, name and content of each file for a statement in Polygon's sections."""
    for folder in sorted(problem.folder.glob("statement-sections/*/")):
        language = _POLYGON_LANGUAGES.get(folder.name, folder.name[:2])
        parts = [f"\\problemname{{{latex.escaped(title)}}}\n".encode()]
        for name in (each for each in _POLYGON_SECTIONS if (folder / f"{each}.tex").is_file()):
            heading = f"\\section*{{{name.title()}}}\n" * (name != "legend")
            parts.append(heading.encode() + (folder / f"{name}.tex").read_bytes())
        yield language, f"problem.{language}.tex", b"\n".join(parts)
        images = (
            each for each in folder.iterdir() if each.suffix in (*markdown.IMAGE_TYPES, ".pdf")
        )
        yield from ((language, each.name, each.read_bytes()) for each in images)


def write_dialogues(
    engine: Engine, problem: Problem, folder: Path, paths: Mapping[str, Path]
) -> None:
    """Writes each beside its sample, of which `paths` says where it lies."""
    samples = samples_of(engine, problem).items()
    for name, sample in (each for each in samples if each[1].dialogue):
        stem = paths[name].name if name in paths else legal_name(name)
        lines = (line for line in sample.dialogue if not line.startswith("..."))
        write_files(folder, {f"{stem}.interaction": "".join(f"{x}\n" for x in lines).encode()})


def write_extras(problem: Problem, package: Path, is_legacy: bool, notes: list[str]) -> None:
    """Writes the attachments and the checks. A legacy `data/` has no room for those."""
    if (problem.folder / "attachments").is_dir():
        shutil.copytree(problem.folder / "attachments", package / "attachments")
    for check in checks.checks_in(problem.folder):
        if check.kind == "invalid-input" and input_flags(problem, TestCase(check.name, b"")):
            notes.append(f"the check {check.name} is left out: it needs its group's rules")
            continue
        folder = (
            package / (checks.FOLDER if is_legacy else "data") / CHECK_FOLDERS.get(check.kind, "")
        )
        for path in (each for each in check.files if check.kind and each.is_file()):
            name = legal_name(check.name) + CHECK_EXTENSIONS[path.suffix]
            write_files(folder, {name: path.read_bytes()})


def about_keys(problem: Problem, is_legacy: bool, notes: list[str]) -> dict[str, Any]:
    """Returns the keys of `problem.yaml` that say whose the problem is."""
    keys = {"source": problem.source, **problem.about}
    keys.setdefault("uuid", str(uuid.uuid5(uuid.NAMESPACE_URL, f"{problem.source}#{problem.id}")))
    keys.pop("name", None)
    if not is_legacy:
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
    if lost := lost + sorted(credits.keys() - {"authors"}) + ["further sources"] * bool(others):
        notes.append(f"only --format 2025-09 has a place for {', '.join(lost)}")
    return keys

"""Recognises what kind of thing a path holds, and makes a problem of it: all of it, or nothing."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from judge.engine.engine import Engine
from judge.exchange import archive
from judge.exchange.draft import Draft, safe_id
from judge.exchange.kattis import import_kattis
from judge.exchange.polygon import import_polygon
from judge.model.errors import UsageError
from judge.workspace import store
from judge.workspace.discovery import find_tests


class Imported(NamedTuple):
    id: str
    kind: str
    tests: int
    solutions: int
    notes: list[str]


def _import_loose(folder: Path, draft: Draft, engine: Engine) -> None:
    found = find_tests(folder)
    for test in found.tests:
        draft.add_test(*test)
    draft.note_left_out(found.unused, folder)
    draft.notes.append("loose tests state no limits, so the defaults apply: 2 s and 256 MiB")


def _recognise(folder: Path) -> tuple[Path, str, Callable[[Path, Draft, Engine], None]]:
    while True:
        if (folder / "problem.xml").is_file():
            return folder, "Polygon package", import_polygon
        if (folder / "data/secret").is_dir() or (
            (folder / "problem.yaml").is_file() and (folder / "data").is_dir()
        ):
            return folder, "Kattis package", import_kattis
        entries = archive.visible_entries(folder)
        packages = [
            each
            for each in entries
            if (each / "problem.xml").is_file() or (each / "data/secret").is_dir()
        ]
        if len(packages) > 1:
            names = ", ".join(each.name for each in packages)
            raise UsageError(f"holds several packages: {names}", "Import each by itself.")
        entries = packages or entries
        if len(entries) != 1 or not entries[0].is_dir() or entries[0].is_symlink():
            return folder, "loose tests", _import_loose
        folder = entries[0]  # a wrapper


def import_problem(source: Path, root: Path, problem_id: str | None, engine: Engine) -> Imported:
    """Imports a package. The engine runs what it leaves open, such as its time limit."""
    own_name = source.resolve().name if source.is_dir() else source.stem
    problem_id = safe_id(own_name.partition("$")[0]) if problem_id is None else problem_id
    store.check_new_id(root, problem_id)
    languages = engine.languages
    with (
        archive.opened(source, languages.encoding) as top,
        store.new_problem(root, problem_id) as draft_root,
    ):
        draft = Draft(draft_root, problem_id, languages)
        try:
            folder, kind, read = _recognise(top)
            read(folder, draft, engine)
            problem = draft.save()
            if not problem.tests:
                raise UsageError(
                    "holds no tests", "Give a package, or pairs such as 1.in and 1.out."
                )
        except UsageError as error:
            # Name the file as it is in what the user gave, and not in a folder that is now gone.
            path = Path(error.path or top)
            error.path = source / path.relative_to(top) if path.is_relative_to(top) else source
            error.line = error.line if path.is_relative_to(top) else None
            raise
    return Imported(problem_id, kind, len(problem.tests), len(problem.solutions), draft.notes)

"""Brings problems in from packages, and writes them out as packages.

The exporter is imported only when it is used, since it loads the code for statements and formats.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from judge.app.session import Session
from judge.exchange import importer
from judge.exchange.importer import Imported as Imported
from judge.exchange.notes import Refusal as Refusal
from judge.model.events import Listener
from judge.model.job import Options
from judge.model.problem import Problem

if TYPE_CHECKING:
    from judge.exchange.exporter import Exported


def import_problems(
    session: Session, source: Path, problem_id: str | None, options: Options, on_event: Listener
) -> Iterator[Imported | Refusal]:
    """Makes a problem of a package or of loose tests, or one of each package of a contest.

    Each comes whole or not at all. Only in a contest is a refusal yielded, and not raised.
    """
    with session.engine(on_event, options) as engine:
        root = session.root or session.folder
        yield from importer.import_problems(source, root, problem_id, engine)


def export_formats() -> list[str]:
    """Returns the names of the formats that `export_problems` can write."""
    from judge.exchange.exporter import WRITERS

    return list(WRITERS)


def export_problems(
    session: Session,
    problems: Sequence[Problem | Refusal],
    target: Path,
    format: str,
    options: Options,
    on_event: Listener,
) -> "Exported":
    """Writes packages into a new folder or zip, and returns what the user should know of them."""
    from judge.exchange import exporter

    with session.engine(on_event, options) as engine:
        return exporter.export_problems(engine, problems, target, format)

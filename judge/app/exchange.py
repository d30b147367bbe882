"""Brings problems in from packages, and writes them out as packages."""

from pathlib import Path

from judge.app.session import Session
from judge.exchange import export, importer
from judge.model.events import Listener
from judge.model.job import Options
from judge.model.problem import Problem


def import_problem(
    session: Session, source: Path, problem_id: str | None, options: Options, on_event: Listener
) -> importer.Imported:
    """Makes a problem of a package or of loose tests: all of it, or nothing."""
    with session.engine(on_event, options) as engine:
        return importer.import_problem(source, session.root or session.folder, problem_id, engine)


def export_problem(
    session: Session, problem: Problem, target: Path, options: Options, on_event: Listener
) -> list[str]:
    """Writes a package into a new folder, and returns what the user should know of it."""
    with session.engine(on_event, options) as engine:
        return export.export_problem(engine, problem, target)

"""Loads the problems of a workspace, and starts new ones."""

from collections.abc import Collection, Sequence
from pathlib import Path

from judge.app.session import Session
from judge.model.errors import UsageError
from judge.model.events import Listener, Notice
from judge.model.problem import Problem
from judge.workspace import workspace
from judge.workspace.warnings import IMPORT_IT, package_kind, unused_files


def load_problem(
    session: Session,
    name: str,
    on_event: Listener,
    sources: Collection[Path] = (),
    verbose: bool = False,
    unfinished: bool = False,
    needs_format: bool = False,
) -> Problem:
    """Loads a problem by its id or its folder, and warns of its oddities.

    `sources` are about to be judged, so they are no stray files. An `unfinished` problem may have
    subtasks without tests. With `needs_format`, a malformed `input:` is an error.
    """
    languages = session.languages()
    problem = workspace.load(name, session.folder, languages.by_id, languages.encoding, unfinished)
    if problem.input_format and needs_format:
        from judge.format.parser import parse_format

        parse_format(problem.input_format)
    for warning in filter(None, (*problem.warnings, unused_files(problem, sources, verbose))):
        on_event(Notice.warning(warning))
    return problem


def problem_ids(session: Session) -> list[str]:
    return workspace.problem_ids(session.root) if session.root else []


def chosen_problems(session: Session, names: Sequence[str]) -> list[str]:
    """Returns these names or, if there are none, all ids. Raises UsageError if that is none."""
    if chosen := list(dict.fromkeys(names or problem_ids(session))):
        return chosen
    if kind := package_kind(session.folder):
        raise UsageError(f"this folder is a {kind} package", IMPORT_IT)
    problem = "there are no problems here" if session.root else "no workspace here or above"
    raise UsageError(problem, "Start one with 'judge new ID', or use 'judge submit FOLDER FILE'.")


def new_problem(session: Session, problem_id: str, kind: str) -> list[Path]:
    """Writes a small working problem, and returns its files."""
    from judge.workspace import store, templates

    root = session.root or session.folder
    with store.new_problem(root, problem_id) as draft:
        return [root / path for path in templates.write(kind, draft, problem_id)]

"""Loads the problems of a workspace, and starts new ones."""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from judge.app.session import Session
from judge.authoring.generated_tests import refresh
from judge.model.errors import UsageError
from judge.model.events import Listener, Notice
from judge.model.job import Job, Options
from judge.model.problem import Problem
from judge.workspace import workspace
from judge.workspace.discovery import is_archive
from judge.workspace.warnings import IMPORT_IT, package_kind, unused_files


class Wanted(NamedTuple):
    """What a caller needs of a problem that it loads."""

    changes: Mapping[str, object] = MappingProxyType({})
    """Keys that replace those of the spec."""
    sources: Collection[Path] = ()
    """The files that are about to be judged, which are no stray tests."""
    verbose: bool = False
    unfinished: bool = False
    """Whether subtasks may still lack tests."""
    needs_format: bool = False
    """Whether a malformed `input:` is an error."""
    needs_tests: bool = True
    unanswered: bool = False
    """Whether inputs may still lack answers."""


def load_problem(session: Session, name: str, wanted: Wanted, on_event: Listener) -> Problem:
    """Loads the problem of an id, a folder of tests or a source, and warns of its oddities."""
    languages = session.languages()
    needs = wanted.unfinished, wanted.needs_tests, wanted.unanswered
    reading = workspace.Reading(
        languages.by_id, session.settings().encoding, wanted.changes, *needs
    )
    if is_source_file(session, name):
        from judge.workspace import source_problem

        if not (session.folder / name).exists():
            languages.detect(session.folder / name)  # which names the files that are there
        problem = source_problem.load(Path(name), session.folder, reading, languages.of_file)
    else:
        problem = workspace.load(name, session.folder, reading)
    if problem.inputs.format and wanted.needs_format:
        from judge.format.syntax.parser import parse_format

        for condition in (None, *(each.condition for each in problem.scoring.subtasks)):
            parse_format(problem.inputs.format, condition)
    unused = unused_files(problem, wanted.sources, wanted.verbose)
    for warning in filter(None, (*problem.warnings, unused)):
        on_event(Notice.warning(warning))
    return problem


def require_tests(problem: Problem, globs: Sequence[str] = ()) -> None:
    """Raises UsageError if no test can be run, naming any files nearby that look like tests."""
    try:
        problem.chosen_tests(globs)
    except UsageError as error:
        if problem.tests or problem.task.is_marked_interactive:
            raise
        from judge.workspace.leads import leads_for

        fix = "\n  ".join([*leads_for(problem), error.fix])
        raise UsageError(error.problem, fix, error.path) from None


def prepare_tests(session: Session, problem: Problem, options: Options, on_event: Listener) -> None:
    """Checks that the problem has tests to run, and brings the generated ones up to date."""
    require_tests(problem, options.tests)
    if problem.inputs.generated:
        with session.engine(on_event, options) as engine:
            refresh(engine, problem)


def require_toolchains(session: Session, job: Job, on_event: Listener) -> None:
    """Raises UsageError if the solution, or a program that judges it, cannot be run here."""
    with session.engine(on_event) as engine:
        engine.toolchain(engine.languages.of_solution(job.solution, job.problem))
        for helper in job.problem.judging_programs:
            engine.toolchain(engine.languages.of_helper(helper))


def refuse_archive(session: Session, name: str) -> None:
    """Raises UsageError if a name that was given as tests or as a source is an archive's."""
    if is_archive(name) and os.path.isfile(session.folder / name):
        fix = "Unpack it and give the folder or, if it is a problem package, use 'judge import'."
        raise UsageError("is an archive, which is not read", fix, name)


def is_source_file(session: Session, name: str) -> bool:
    """Says whether a name stands for a program, and not for a problem or a folder of tests."""
    path = session.folder / name
    if name in problem_ids(session) or os.path.isdir(path):
        return False
    return os.path.isfile(path) or session.languages().of_file(name) is not None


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

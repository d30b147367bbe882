"""Finds and loads problems, checks that they can be judged, and starts new ones."""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from judge.app.session import Session
from judge.authoring.generated_tests import refresh
from judge.languages.language import UnknownLanguageError
from judge.model.errors import JudgeError, ToolchainMissingError, UsageError
from judge.model.events import Listener, Notice
from judge.model.job import Job, Options
from judge.model.problem import Problem
from judge.model.unknown import Unknown
from judge.workspace import workspace
from judge.workspace.discovery import is_archive
from judge.workspace.warnings import IMPORT_IT, package_kind, unused_files


class Wanted(NamedTuple):
    """What a caller needs of a problem that it loads."""

    changes: Mapping[str, object] = MappingProxyType({})
    """Keys that replace those of the spec."""
    sources: Collection[Path] = ()
    """The files that are about to be judged. They get no warning for lying among the tests."""
    verbose: bool = False
    """Whether the warning about unused files names them all, however many."""
    unfinished: bool = False
    """Whether subtasks may still lack tests."""
    needs_format: bool = False
    """Whether a malformed `input:` is an error."""
    needs_tests: bool = True
    """Whether the tests are to be read. `try` and `bundle` do without them."""
    unanswered: bool = False
    """Whether inputs may still lack answers."""


def load_problem(session: Session, name: str, wanted: Wanted, on_event: Listener) -> Problem:
    """Loads the problem of an id, a folder of tests or a source, and warns of its oddities."""
    problem = _read_problem(session, name, wanted)
    if wanted.needs_format:
        _check_input_format(problem)
    for warning in problem.warnings:
        on_event(Notice.warning(warning))
    unused_files_warning = unused_files(problem, wanted.sources, wanted.verbose)
    if unused_files_warning:
        on_event(Notice.warning(unused_files_warning))
    return problem


def _read_problem(session: Session, name: str, wanted: Wanted) -> Problem:
    languages = session.languages()
    reading = workspace.Reading(
        languages=languages.by_id,
        encoding=session.settings().encoding,
        changes=wanted.changes,
        unfinished=wanted.unfinished,
        with_tests=wanted.needs_tests,
        unanswered=wanted.unanswered,
    )
    if not is_source_file(session, name):
        return workspace.load(name, session.folder, reading)
    from judge.workspace import source_problem

    path = session.folder / name
    if not path.exists():
        languages.detect(path)  # raises an error that names the files which do exist
    return source_problem.load(Path(name), session.folder, reading, languages.of_file)


def _check_input_format(problem: Problem) -> None:
    """Raises UsageError if the input format, or a subtask's condition on it, is malformed."""
    if not problem.inputs.format:
        return
    from judge.format.syntax.parser import parse_format

    parse_format(problem.inputs.format, None)
    for subtask in problem.scoring.subtasks:
        parse_format(problem.inputs.format, subtask.condition)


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


def reason_of(error: Exception) -> Unknown | None:
    """Returns why an error leaves a result unknown. A fault in the usage has no such reason."""
    if isinstance(error, JudgeError):
        return error.cause
    if isinstance(error, ToolchainMissingError):
        return Unknown.NO_TOOLCHAIN
    if isinstance(error, UnknownLanguageError):
        return Unknown.UNKNOWN_LANGUAGE
    return None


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
    """Returns the ids of the workspace's problems. Outside a workspace there are none."""
    if session.root is None:
        return []
    return workspace.problem_ids(session.root)


def chosen_problems(session: Session, names: Sequence[str]) -> list[str]:
    """Returns these names without repeats or, if there are none, the ids of all problems.

    Raises UsageError if that leaves nothing to work on.
    """
    chosen = names or problem_ids(session)
    if chosen:
        return list(dict.fromkeys(chosen))
    kind = package_kind(session.folder)
    if kind:
        raise UsageError(f"this folder is a {kind} package", IMPORT_IT)
    fix = "Start one with 'judge new ID', or use 'judge submit FOLDER FILE'."
    if session.root:
        raise UsageError("there are no problems here", fix)
    raise UsageError("no workspace here or above", fix)


def new_problem(session: Session, problem_id: str, kind: str) -> list[Path]:
    """Writes a small working problem, and returns its files."""
    from judge.workspace import store, templates

    root = session.root or session.folder
    with store.new_problem(root, problem_id) as draft:
        return [root / path for path in templates.write(kind, draft, problem_id)]


def has_brute_force(session: Session, solution: Path) -> bool:
    """Says whether a file such as `a_brute.py` lies beside a solution, for `stress` to use."""
    from judge.workspace.companions import Role, companions_of

    return bool(companions_of(solution, Role.REFERENCE, session.languages().of_file))

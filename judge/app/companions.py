"""Completes a stress request with the solution's companions: `a_brute.*`, `a_gen.*`, `a_check.*`.

A companion only fills a gap. An option comes first, and then what the problem itself states.
"""

import os
from dataclasses import replace
from pathlib import Path

from judge.app.session import Session
from judge.app.stress import StressRequest
from judge.model.checking import Comparison
from judge.model.errors import UsageError
from judge.model.events import Listener, Notice
from judge.model.problem import Problem
from judge.model.programs import Helper, Solution
from judge.workspace.companions import Role, companions_of

_OPTIONS = {Role.REFERENCE: "--against", Role.GENERATOR: "--generator", Role.CHECKER: "--checker"}


def with_companions(session: Session, request: StressRequest, on_event: Listener) -> StressRequest:
    """Returns the request with its gaps filled, and says which files are used and which are not.

    Raises UsageError if two files could fill one gap.
    """
    for role in Role:
        if _is_set_by_option(request, role):
            continue
        paths = companions_of(request.solution.path, role, session.languages().of_file)
        if not paths:
            continue
        names = " and ".join(map(str, paths))
        noun = role.name.lower()
        obstacle = _obstacle(request.problem, role)
        if obstacle:
            on_event(Notice(f"not using {names}, as the problem {obstacle}"))
        elif len(paths) > 1:
            fix = f"Choose one with {_OPTIONS[role]} FILE."
            raise UsageError(f"{names} could each be the {noun}", fix)
        else:
            on_event(Notice(f"using {names} as the {noun}"))
            request = _with_companion(request, role, paths[0])
    return request


def _is_set_by_option(request: StressRequest, role: Role) -> bool:
    if role is Role.REFERENCE:
        return request.against is not None
    if role is Role.GENERATOR:
        return request.generator is not None or request.format is not None
    return request.checker_is_required or bool(request.overrides.comparison_options())


def _obstacle(problem: Problem, role: Role) -> str | None:
    """Returns what the problem has in place of such a companion, or None."""
    if role is Role.GENERATOR:
        if problem.inputs.generator:
            return "has its own generator"
        return "has an input format" if problem.inputs.format else None
    if role is Role.REFERENCE:
        if problem.solution_rules.reference:
            return "has its own reference"
        return None if problem.has_answers else "is judged without answers"
    if problem.judging_programs:
        return "has its own checker or interactor"
    return None if problem.checking.comparison == Comparison() else "states its own comparison"


def _with_companion(request: StressRequest, role: Role, path: Path) -> StressRequest:
    if role is Role.REFERENCE:
        return request._replace(against=Solution.of(path))
    if role is Role.GENERATOR:
        return request._replace(generator=Helper(path))
    checking = request.problem.checking._replace(checker=Helper(Path(os.path.abspath(path))))
    return request._replace(problem=replace(request.problem, checking=checking))

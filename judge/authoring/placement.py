"""Names a new test so that it falls into the subtasks whose conditions its input meets.

A subtask finds its tests by globs, so the name decides where a test counts. For example, take the
subtasks `small` with the tests `small/*` and `all` with `large/*`. A small input with the stem
`stress` needs the names `small/stress` and `large/stress`. If `all` requires `small`, the first
name is enough.
"""

import re

from judge.authoring.validation import InputValidator
from judge.engine.scoring import Groups
from judge.model.names import is_sample, matches
from judge.model.problem import Problem, Subtask, TestCase
from judge.workspace.namings import is_test_name

ADDED_TEST_GLOBS = (
    "*random-small-*",
    "*random-medium-*",
    "*random-threshold-*",
    "*random-large-*",
    "*random-lopsided-*",
    "*random-skewed-*",
    "*worst-*",
    "*bound-*",
    "*catches-*",
)
"""Globs for the names of the tests that an audit adds."""
STRESS_STEM = "stress"
"""What the names start with of the tests that a stress test saves."""

_CHARACTER_CLASS = r"\[([^!])[^\]]*\]"
"""A part of a glob such as `[a-c]`. The group is its first character."""


def names_in_subtasks(
    validator: InputValidator, problem: Problem, stem: str, data: bytes
) -> list[str]:
    """Returns a few names, made from `stem`, that put an input into all the subtasks that it fits.

    The list is empty unless subtasks state conditions.
    """
    fitting = [
        subtask
        for subtask in _subtasks_with_known_inputs(problem)
        if not validator.subtask_error(subtask, data)
    ]
    fitting_names = {subtask.name for subtask in fitting}
    counts_in: dict[str, set[str]] = {}
    for name in _possible_names(fitting, stem):
        holders = _subtasks_holding(problem, name)
        lies_only_where_it_fits = bool(holders) and holders <= fitting_names
        if lies_only_where_it_fits and not validator.program_error(TestCase(name, data)):
            counts_in[name] = holders | _subtasks_requiring(problem, holders)
    return _fewest_covering(counts_in, fitting_names)


def _possible_names(subtasks: list[Subtask], stem: str) -> list[str]:
    """Returns a name for each glob of these subtasks. A new test must not become a sample."""
    globs = [glob for subtask in subtasks for glob in subtask.tests if "*" in glob]
    names = [_name_matching(glob, stem) for glob in globs]
    return [name for name in names if is_test_name(name) and not is_sample(name)]


def _subtasks_holding(problem: Problem, name: str) -> set[str]:
    return {subtask.name for subtask in problem.scoring.subtasks if matches(name, subtask.tests)}


def _subtasks_requiring(problem: Problem, required: set[str]) -> set[str]:
    """Returns the subtasks that require one of these, directly or not."""
    requirements = Groups(problem, ()).requirements
    return {name for name, needed in requirements.items() if not required.isdisjoint(needed)}


def _subtasks_with_known_inputs(problem: Problem) -> list[Subtask]:
    """Returns the subtasks with conditions. If just one other has points, it takes any input."""
    subtasks = problem.scoring.subtasks
    if not any(subtask.condition for subtask in subtasks):
        return []
    open_subtasks = [subtask for subtask in subtasks if subtask.points and not subtask.condition]
    return [subtask for subtask in subtasks if subtask.condition or open_subtasks == [subtask]]


def _name_matching(glob: str, stem: str) -> str:
    """Puts the stem in place of a glob's last `*`: `g[1-3]?-*` and `new` give `g10-new`."""
    only_stars = re.sub(_CHARACTER_CLASS, r"\1", glob).replace("?", "0")
    head, _, tail = only_stars.rpartition("*")
    return head.replace("*", "") + stem + tail


def _fewest_covering(counts_in: dict[str, set[str]], subtasks: set[str]) -> list[str]:
    """Chooses names greedily, each time the one that counts in the most subtasks that are left."""
    names = []
    remaining = set(subtasks)
    while any(covered & remaining for covered in counts_in.values()):
        best = max(counts_in, key=lambda name: len(counts_in[name] & remaining))
        names.append(best)
        remaining -= counts_in[best]
    return names

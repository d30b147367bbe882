"""Finds what is probably a mistake in a problem, though it can be judged as it is."""

import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from judge.model.errors import UsageError
from judge.model.names import is_clutter, matches
from judge.model.problem import Problem
from judge.workspace.doubtful_settings import doubtful_settings

IMPORT_IT = "Bring it in with 'judge import', which reads its limits, checker and solutions."


def package_kind(folder: Path) -> str | None:
    """Says which other judge's package the folder is, if any."""
    if os.path.isfile(folder / "problem.xml"):
        return "Polygon"
    return "Kattis" if os.path.isdir(folder / "data/secret") else None


def listed(names: Sequence[str], most: int) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def warnings_about(problem: Problem, folder: Path) -> Iterator[str]:
    """Yields the warnings about a problem whose spec lies in `folder`."""
    if not problem.location.owner and (kind := package_kind(folder)):
        yield f"{problem.id} is a {kind} package, of which only the tests are read. {IMPORT_IT}"
    globs = [glob for subtask in problem.scoring.subtasks for glob in subtask.tests]
    if problem.scoring.subtasks and (
        strays := [t.name for t in problem.tests if not (t.is_sample or matches(t.name, globs))]
    ):
        yield f"{problem.id}: in no subtask, so worth no points: {listed(strays, 3)}"
    yield from idle_globs(problem)
    for warning in doubtful_settings(problem):
        yield f"{problem.id}: {warning}"
    if problem.location.spec_path and not problem.judging_programs:
        named = {each.path for each in problem.inputs.validators}
        for path in sorted({*folder.glob("checker.*"), *folder.glob("interactor.*")} - named):
            if not is_clutter(path.name):
                yield f"{problem.id}: {path.name} is not used; name it under '{path.stem}:'"
    if problem.inputs.format:
        from judge.format.syntax.parser import parse_format

        try:
            for condition in (None, *(each.condition for each in problem.scoring.subtasks)):
                parse_format(problem.inputs.format, condition)
        except UsageError as error:
            yield str(error)


def idle_globs(problem: Problem) -> Iterator[str]:
    tests = [test.name for test in problem.tests]
    solutions = [solution.name for solution in problem.solutions]
    rules = [
        rule for expectation in problem.solution_rules.expect.values() for rule in expectation.rules
    ]
    places = [
        ("subtasks", "test", tests, [g for each in problem.scoring.subtasks for g in each.tests]),
        (
            "overrides",
            "test",
            tests,
            [g for each in problem.checking.overrides for g in each.tests],
        ),
        ("validator", "test", tests, [g for each in problem.inputs.validators for g in each.tests]),
        ("expect", "test", tests, [g for each in rules for g in each.tests]),
        ("expect", "solution", solutions, list(problem.solution_rules.expect)),
        # A glob for an extension is there for solutions that are yet to be submitted.
        (
            "languages",
            "solution",
            solutions,
            [g for g in problem.solution_rules.languages if g[:2] != "*."],
        ),
    ]
    for key, noun, names, globs in places:
        for glob in dict.fromkeys(globs):
            if (names or glob != "*") and not any(matches(name, [glob]) for name in names):
                yield f"{problem.id}: '{glob}' under {key}: fits no {noun}"


def unused_files(problem: Problem, sources: Collection[Path] = (), every: bool = False) -> str:
    """Returns the warning about files that are part of no test, less the `sources`; or nothing."""
    given = [Path(os.path.abspath(source)) for source in sources]
    paths = [path for path in problem.test_files.unused if not any(map(path.is_relative_to, given))]
    # Those that are most likely to be tests come first.
    paths.sort(key=lambda path: path.suffix in (".c", ".cpp", ".h", ".java", ".md", ".py"))
    names = [str(path.relative_to(problem.tests_folder)) for path in paths]
    shown = listed(names, len(names) if every else 12)
    return f"{problem.id}: not part of any test, so not used: {shown}" if names else ""

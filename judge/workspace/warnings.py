"""Finds what is probably a mistake in a problem, though it can be judged as it is."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from judge.model.checking import Override
from judge.model.errors import UsageError
from judge.model.expectation import Rule
from judge.model.names import is_clutter, matches
from judge.model.problem import Problem, Subtask
from judge.model.programs import Helper
from judge.workspace.doubtful_settings import doubtful_settings

IMPORT_IT = "Bring it in with 'judge import', which reads its limits, checker and solutions."
_NOT_DATA = (".c", ".cpp", ".h", ".java", ".md", ".py")
_MOST_UNUSED_SHOWN = 12


def package_kind(folder: Path) -> str | None:
    """Says which other judge's package the folder is, if any."""
    if os.path.isfile(folder / "problem.xml"):
        return "Polygon"
    return "Kattis" if os.path.isdir(folder / "data/secret") else None


def listed(names: Sequence[str], most: int) -> str:
    """Returns the first `most` names, and counts the rest: "a, b and 3 more"."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def warnings_about(problem: Problem, folder: Path) -> Iterator[str]:
    """Yields the warnings about a problem whose spec lies in `folder`."""
    kind = package_kind(folder)
    if kind and not problem.location.owner:
        yield f"{problem.id} is a {kind} package, of which only the tests are read. {IMPORT_IT}"
    yield from _tests_in_no_subtask(problem)
    yield from idle_globs(problem)
    for warning in doubtful_settings(problem):
        yield f"{problem.id}: {warning}"
    yield from _unnamed_programs(problem, folder)
    yield from _malformed_format(problem)


def _tests_in_no_subtask(problem: Problem) -> Iterator[str]:
    if not problem.scoring.subtasks:
        return
    globs = _globs_of(problem.scoring.subtasks)
    strays = [
        test.name for test in problem.tests if not (test.is_sample or matches(test.name, globs))
    ]
    if strays:
        yield f"{problem.id}: in no subtask, so worth no points: {listed(strays, 3)}"


def _unnamed_programs(problem: Problem, folder: Path) -> Iterator[str]:
    """Yields a warning for a `checker.*` or `interactor.*` that the spec has forgotten."""
    if not problem.location.spec_path or problem.judging_programs:
        return
    validators = {validator.path for validator in problem.inputs.validators}
    for path in sorted({*folder.glob("checker.*"), *folder.glob("interactor.*")} - validators):
        if not is_clutter(path.name):
            yield f"{problem.id}: {path.name} is not used; name it under '{path.stem}:'"


def _malformed_format(problem: Problem) -> Iterator[str]:
    if not problem.inputs.format:
        return
    from judge.format.syntax.parser import parse_format

    try:
        parse_format(problem.inputs.format, None)
        for subtask in problem.scoring.subtasks:
            parse_format(problem.inputs.format, subtask.condition)
    except UsageError as error:
        yield str(error)


def idle_globs(problem: Problem) -> Iterator[str]:
    """Yields a warning for each glob in the spec that fits no test, or no solution."""
    expectations = problem.solution_rules.expect
    rules = [rule for expectation in expectations.values() for rule in expectation.rules]
    test_globs = {
        "subtasks": _globs_of(problem.scoring.subtasks),
        "overrides": _globs_of(problem.checking.overrides),
        "validator": _globs_of(problem.inputs.validators),
        "expect": _globs_of(rules),
    }
    solution_globs = {
        "expect": list(expectations),
        # A glob for an extension is there for solutions that are yet to be submitted.
        "languages": [g for g in problem.solution_rules.languages if not g.startswith("*.")],
    }
    for key, glob in _unmatched(test_globs, [test.name for test in problem.tests]):
        yield f"{problem.id}: '{glob}' under {key}: fits no test"
    for key, glob in _unmatched(solution_globs, [solution.name for solution in problem.solutions]):
        yield f"{problem.id}: '{glob}' under {key}: fits no solution"


def _globs_of(entries: Iterable[Subtask | Override | Helper | Rule]) -> list[str]:
    return [glob for entry in entries for glob in entry.tests]


def _unmatched(globs_by_key: dict[str, list[str]], names: list[str]) -> Iterator[tuple[str, str]]:
    """Yields each glob that fits no name, after its key. `*` is the default, and never a slip."""
    for key, globs in globs_by_key.items():
        for glob in dict.fromkeys(globs):
            if glob != "*" and not any(matches(name, [glob]) for name in names):
                yield key, glob


def unused_files(problem: Problem, sources: Collection[Path] = (), every: bool = False) -> str:
    """Returns the warning about files that are part of no test, less the `sources`, or nothing."""
    given = [Path(os.path.abspath(source)) for source in sources]
    paths = [path for path in problem.test_files.unused if not any(map(path.is_relative_to, given))]
    # Those that are most likely to be tests come first.
    paths.sort(key=lambda path: path.suffix in _NOT_DATA)
    names = [str(path.relative_to(problem.tests_folder)) for path in paths]
    shown = listed(names, len(names) if every else _MOST_UNUSED_SHOWN)
    return f"{problem.id}: not part of any test, so not used: {shown}" if names else ""

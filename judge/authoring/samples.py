"""Collects what a problem's tests and solutions show of its input, to draft a format from."""

import contextlib
from itertools import accumulate
from pathlib import Path

from judge.languages.language import Languages
from judge.model.problem import Problem, TestCase
from judge.model.programs import Solution
from judge.workspace.discovery import walk
from judge.workspace.text import read_test_file


def stored_inputs(problem: Problem, most_bytes: float) -> list[TestCase]:
    """Returns the tests, the smallest first, as many as fit in so many bytes."""

    def size(test: TestCase) -> int:
        return test.input.stat().st_size if isinstance(test.input, Path) else len(test.input)

    present = (t for t in problem.tests if isinstance(t.input, bytes) or t.input.exists())
    tests = sorted(present, key=size)
    return [
        test
        for test, total in zip(tests, accumulate(map(size, tests)), strict=True)
        if total <= most_bytes
    ]


def source_texts(languages: Languages, problem: Problem, *others: Solution) -> list[str]:
    """Returns the sources of the reference, of these solutions, and of a few that are stored."""
    texts = []
    for solution in dict.fromkeys(
        filter(None, (problem.solution_rules.reference, *others, *problem.solutions[:3]))
    ):
        path = solution.path
        for file in (
            [path / name for name in walk(path) if languages.of_file(name)]
            if path.is_dir()
            else [path]
        ):
            with (
                contextlib.suppress(OSError),
                open(file, encoding="utf-8", errors="replace") as source,
            ):
                texts.append(source.read(100_000))
    return texts


def draft_formats(
    languages: Languages,
    problem: Problem,
    most_bytes: float,
    *others: Solution,
    largest_size: int = 1000,
) -> list[str]:
    """Returns drafts of the format, the narrowest first, from the smallest tests."""
    from judge.format.infer.clues import clues_in
    from judge.format.infer.draft import drafts

    inputs = [read_test_file(test.input, problem) for test in stored_inputs(problem, most_bytes)]
    return drafts(inputs, clues_in(source_texts(languages, problem, *others)), largest_size)

"""Collects what a problem's tests and solutions show of its input, to draft a format from."""

from pathlib import Path

from judge.languages.language import Languages
from judge.model.problem import Problem, TestCase
from judge.model.programs import Solution
from judge.workspace.discovery import walk

_STORED_SOLUTIONS_READ = 3
_CHARACTERS_READ = 100_000


def stored_inputs(problem: Problem, most_bytes: float) -> list[TestCase]:
    """Returns the tests, the smallest first, for as long as their inputs total at most so much."""
    present = [
        test for test in problem.tests if isinstance(test.input, bytes) or test.input.exists()
    ]
    chosen = []
    total_bytes = 0
    for test in sorted(present, key=_input_size):
        total_bytes += _input_size(test)
        if total_bytes > most_bytes:
            break
        chosen.append(test)
    return chosen


def _input_size(test: TestCase) -> int:
    return test.input.stat().st_size if isinstance(test.input, Path) else len(test.input)


def source_texts(languages: Languages, problem: Problem, *others: Solution) -> list[str]:
    """Returns the sources of the reference, of the `others`, and of a few stored solutions."""
    solutions = [*others, *problem.solutions[:_STORED_SOLUTIONS_READ]]
    if problem.solution_rules.reference:
        solutions.insert(0, problem.solution_rules.reference)
    texts = []
    for solution in dict.fromkeys(solutions):
        for path in _source_files(languages, solution):
            try:
                with open(path, encoding="utf-8", errors="replace") as source:
                    texts.append(source.read(_CHARACTERS_READ))
            except OSError:  # the sources only give clues, and building one reports the fault
                continue
    return texts


def _source_files(languages: Languages, solution: Solution) -> list[Path]:
    if not solution.path.is_dir():
        return [solution.path]
    return [solution.path / name for name in walk(solution.path) if languages.of_file(name)]

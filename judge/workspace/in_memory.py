"""Makes a problem from Python values, with no files."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from judge.model.errors import UsageError
from judge.model.problem import Problem, TestCase
from judge.model.programs import NOWHERE
from judge.workspace import text
from judge.workspace.doubtful_settings import doubtful_settings
from judge.workspace.nodes import Node
from judge.workspace.spec import read_spec
from judge.workspace.warnings import idle_globs
from judge.workspace.workspace import require_tests_in_subtasks

Pair = tuple[str | bytes, str | bytes | None]
"""A test's input and its answer."""


def problem_from(
    tests: Iterable[Pair] | Mapping[str, Pair],
    spec: Mapping[str, object],
    languages: Collection[str],
    folder: Path | None = None,
) -> Problem:
    """Reads `spec` as `problem.yaml` is read. Its paths start from `folder`, or the current one."""
    for key in ("reference", "expect", "generate"):
        if key in spec:
            raise UsageError(f"'{key}' needs a workspace", "Leave it out, or use load_problem.")
    root = Node.of(spec)
    problem = read_spec(root, Problem("problem", NOWHERE), folder or Path.cwd(), languages)
    named = tests.items() if isinstance(tests, Mapping) else enumerate(tests, 1)
    cases = tuple(_test(problem, str(name), pair) for name, pair in named)
    if not cases:
        raise UsageError("there are no tests", "Give at least one pair of input and answer.")
    require_tests_in_subtasks(problem, cases, root)
    problem = replace(problem, tests=cases)
    return replace(problem, warnings=tuple(_warnings_about(problem)))


def _warnings_about(problem: Problem) -> Iterator[str]:
    yield from doubtful_settings(problem)
    yield from idle_globs(problem)
    if problem.inputs.validators or problem.inputs.format or problem.inputs.generator:
        yield "input, validator and generator do nothing for tests that are given as text"


def _test(problem: Problem, name: str, pair: object) -> TestCase:
    """Returns the test for a `Pair`. Only a checker or an interactor can do without an answer."""

    def content(part: str | bytes) -> bytes:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        return text.as_test_data(data, problem, None)

    match pair:
        case (str() | bytes() as data, str() | bytes() as answer):
            return TestCase(name, content(data), content(answer))
        case (str() | bytes() as data, None) if problem.judging_programs:
            return TestCase(name, content(data))
    raise UsageError(f"test {name} is not a pair of texts", 'Write it as ("1 2\\n", "3\\n").')

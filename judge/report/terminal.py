"""Verdicts on a terminal: headings, the tables of solutions and of subtasks, and summary lines."""

from collections.abc import Sequence

from judge.model.limits import Limits
from judge.model.problem import Problem
from judge.model.results import SolutionResult, TestResult
from judge.model.units import count_of, format_bytes, format_score, format_seconds
from judge.model.verdict import Verdict
from judge.report.style import Style, fit, harmless, table, visible_width

_COLUMN_GAP = 2
_LANGUAGE_WIDTH = 10
_EXPECTATION_WIDTH = 12
_STRIP_WIDTH_BESIDE_LONG_NAME = 8
"""A solution's name is cut so as to leave this many columns for the strip of its tests."""
_MIN_STRIP_WIDTH = 5
_STRIP_SYMBOLS = {Verdict.AC: ".", Verdict.SKIP: "-"}
"""Any other verdict is shown as its first letter."""

_SOLUTION_WIDTH = 26
_SUBTASK_WIDTH = 16
_SUBTASK_MESSAGE_WIDTH = 18


def painted(verdict: Verdict, style: Style, expected: bool = False) -> str:
    """Returns a verdict in its colour. A failure that is `expected` is green, like AC."""
    return style.paint(verdict.value, _colour(verdict, expected))


def verdict_of(test: TestResult, style: Style) -> str:
    """Returns a test's verdict in its colour, or `unchecked` if it had no answer."""
    if test.unchecked:
        return style.paint("unchecked", "yellow")
    return painted(test.verdict, style)


def _colour(verdict: Verdict, expected: bool = False) -> str:
    if verdict is Verdict.SKIP:
        return "dim"
    if expected or verdict is Verdict.AC:
        return "green"
    if verdict in (Verdict.PA, Verdict.JE):
        return "yellow"
    return "red"


def deciding_verdict(tests: Sequence[TestResult]) -> Verdict:
    """Returns the verdict that stands for several tests: the first failure, or else the first."""
    for test in tests:
        if test.verdict.failed:
            return test.verdict
    return tests[0].verdict


def has_score_to_show(result: SolutionResult) -> bool:
    """Says whether the score tells more than the verdict does."""
    return bool(result.subtasks) or _has_partial_score(result)


def _has_partial_score(result: SolutionResult) -> bool:
    return 0 < result.score < result.max_score


def heading(problem: Problem, tests: int, style: Style, limits: Limits | None = None) -> str:
    """Returns a line such as `puyo-11559: Puyo Puyo (54 tests, 1 s, 256 MiB)`."""
    limits = limits or problem.limits
    facts = [
        count_of(tests, "test"),
        format_seconds(limits.time_s),
        format_bytes(limits.memory_bytes),
    ]
    for file_name in (problem.task.input_file, problem.task.output_file):
        if file_name:
            facts.append(harmless(file_name))
    suffix = f" ({', '.join(facts)})"
    name = f"{problem.id}: {problem.title}" if problem.title else problem.id
    return style.paint(fit(name, style.columns - len(suffix)), "bold") + suffix


def solutions_table(results: Sequence[SolutionResult], style: Style) -> str:
    """Returns a row for each solution: its name, its figures and a strip of its tests.

    The figures take the width that they need. The name and the strip share what is left.
    """
    figure_headers = ["lang", "verdict", "expect", "pass", "ms", "MiB"]
    headers = ["solution", *figure_headers, "tests"]
    figure_rows = [_figures(result, style) for result in results]
    figure_columns = zip(figure_headers, *figure_rows, strict=True)
    figures_width = sum(max(map(visible_width, column)) for column in figure_columns)
    free_width = style.columns - figures_width - _COLUMN_GAP * (len(headers) - 1)

    longest_name = max(visible_width(harmless(result.solution)) for result in results)
    name_width = min(longest_name, free_width - _STRIP_WIDTH_BESIDE_LONG_NAME)
    name_width = max(name_width, len("solution"))
    strip_width = max(free_width - name_width, _MIN_STRIP_WIDTH)
    rows = [
        [fit(result.solution, name_width), *figures, _strip(result, strip_width, style)]
        for result, figures in zip(results, figure_rows, strict=True)
    ]
    return table(headers, rows, right=("pass", "ms", "MiB"))


def _figures(result: SolutionResult, style: Style) -> list[str]:
    """Returns the cells of a solution's row from `lang` to `MiB`."""
    cells = [
        fit(result.language, _LANGUAGE_WIDTH),
        _verdict_cell(result, style),
        fit(result.expected, _EXPECTATION_WIDTH),
    ]
    if not result.tests:
        return [*cells, "", "", ""]
    return [
        *cells,
        f"{result.passed}/{len(result.tests)}",
        f"{result.slowest_s * 1000:.0f}",
        f"{result.peak_mib:.0f}",
    ]


def _verdict_cell(result: SolutionResult, style: Style) -> str:
    """Returns the verdict and any partial score, after a tick if that is what was expected."""
    text = result.verdict.value
    if _has_partial_score(result):
        text += f" {format_score(round(result.score, 1))}"
    if result.verdict is Verdict.SKIP:
        return style.paint(f"  {text}", "dim")
    if result.ok:
        return style.paint(f"✓ {text}", "green")
    return style.paint(f"✗ {text}", "red")


def _strip(result: SolutionResult, width: int, style: Style) -> str:
    """Returns a symbol for each test, as in `..W.T-`. If they do not fit, several share one."""
    tests = result.tests
    symbol_count = min(width, len(tests))
    failure_look = "yellow" if result.ok else "red"
    symbols = []
    for position in range(symbol_count):
        start = position * len(tests) // symbol_count
        end = (position + 1) * len(tests) // symbol_count
        verdict = deciding_verdict(tests[start:end])
        symbol = _STRIP_SYMBOLS.get(verdict, verdict.value[0])
        symbols.append(style.paint(symbol, failure_look if verdict.failed else "dim"))
    return "".join(symbols)


def subtask_matrix(results: Sequence[SolutionResult], style: Style) -> str:
    """Returns a row for each subtask of each solution."""
    rows = [row for result in results for row in _subtask_rows(result, style)]
    columns = ["subtask", "verdict", "score", "pass"]
    if len(results) > 1:
        columns.insert(0, "solution")
    headers = columns.copy()
    if any(row["message"] for row in rows):
        columns.append("message")
        headers.append("")
    cells = [[row[column] for column in columns] for row in rows]
    return table(headers, cells, right=("score", "pass"))


def _subtask_rows(result: SolutionResult, style: Style) -> list[dict[str, str]]:
    """Returns the cells of each subtask by column. Only the first row names the solution."""
    return [
        {
            "solution": fit(result.solution, _SOLUTION_WIDTH) if index == 0 else "",
            "subtask": fit(subtask.name, _SUBTASK_WIDTH),
            "verdict": painted(subtask.verdict, style, expected=result.ok),
            "score": f"{format_score(subtask.score)}/{format_score(subtask.max_score)}",
            "pass": f"{subtask.passed}/{subtask.total}",
            "message": fit(subtask.message, _SUBTASK_MESSAGE_WIDTH),
        }
        for index, subtask in enumerate(result.subtasks)
    ]


def summary(result: SolutionResult, style: Style) -> str:
    """Returns a solution's last line, such as `AC (accepted), 3/3 passed, 12 ms, 9.1 MiB`."""
    parts = _verdict_and_counts(result, style)
    if has_score_to_show(result):
        parts.append(f"score {format_score(result.score)}/{format_score(result.max_score)}")
    if result.tests:
        parts += [format_seconds(result.slowest_s), f"{result.peak_mib:.1f} MiB"]
    return ", ".join(parts)


def _verdict_and_counts(result: SolutionResult, style: Style) -> list[str]:
    unchecked = sum(test.unchecked for test in result.tests)
    checked = len(result.tests) - unchecked
    if unchecked and not checked:
        return [f"{style.paint('unchecked', 'bold', 'yellow')}: no test has an answer"]
    verdict = style.paint(result.verdict.value, "bold", _colour(result.verdict))
    parts = [f"{verdict} ({result.verdict.meaning})"]
    if checked:
        parts.append(f"{result.passed}/{checked} passed")
    if unchecked:
        parts.append(f"{unchecked} unchecked")
    return parts


def total(results: Sequence[SolutionResult], seconds: float, style: Style) -> str:
    """Returns the last line of `run`, such as `14 solutions: 14 as expected (1.2 s)`."""
    skipped = sum(result.verdict is Verdict.SKIP for result in results)
    unexpected = sum(not result.ok for result in results)
    counts = [f"{len(results) - skipped - unexpected} as expected"]
    if unexpected:
        counts.append(f"{unexpected} unexpected")
    if skipped:
        counts.append(f"{skipped} skipped")
    line = f"{count_of(len(results), 'solution')}: {', '.join(counts)} ({seconds:.1f} s)"
    return style.paint(line, "bold", "red" if unexpected else "green")

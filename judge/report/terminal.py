"""Verdict tables."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from judge.model.limits import Limits
from judge.model.problem import Problem
from judge.model.results import SolutionResult, TestResult
from judge.model.units import count_of, format_bytes, format_score, format_seconds
from judge.model.verdict import Verdict
from judge.report.style import Style, fit, harmless, table, visible_width

_MARKS = {"AC": ".", "SKIP": "-"}
_FOLD_ABOVE = 20
_FAILURES_SHOWN = 10


def painted(verdict: Verdict, style: Style, expected: bool = False) -> str:
    return style.paint(verdict.value, _colour(verdict, expected))


def verdict_of(test: TestResult, style: Style) -> str:
    return style.paint("unchecked", "yellow") if test.unchecked else painted(test.verdict, style)


def _colour(verdict: Verdict, expected: bool) -> str:
    if verdict is Verdict.SKIP:
        return "dim"
    if expected or verdict is Verdict.AC:
        return "green"
    return "yellow" if verdict in (Verdict.PA, Verdict.JE) else "red"


def heading(problem: Problem, tests: int, style: Style, limits: Limits | None = None) -> str:
    limits = limits or problem.limits
    files = [harmless(name or "") for name in (problem.task.input_file, problem.task.output_file)]
    facts = (
        f"({count_of(tests, 'test')}, {format_seconds(limits.time_s)}, "
        f"{', '.join(filter(None, [format_bytes(limits.memory_bytes), *files]))})"
    )
    name = ": ".join(filter(None, [problem.id, problem.title]))
    return f"{style.paint(fit(name, style.columns - len(facts) - 1), 'bold')} {facts}"


def _strip(result: SolutionResult, width: int, style: Style) -> str:
    """Returns a mark for each test or, where they are many, for the first failure among a few."""
    tests = result.tests
    marks = []
    cells = min(width, len(tests))
    for cell in range(cells):
        some = tests[cell * len(tests) // cells : (cell + 1) * len(tests) // cells]
        verdict = next((test.verdict for test in some if test.verdict.failed), some[0].verdict)
        look = "red" if verdict.failed and not result.ok else "yellow" if verdict.failed else "dim"
        marks.append(style.paint(_MARKS.get(verdict.value, verdict.value[0]), look))
    return "".join(marks)


def _verdict_cell(result: SolutionResult, style: Style) -> str:
    partial = 0 < result.score < result.max_score
    verdict = result.verdict.value + (f" {format_score(round(result.score, 1))}" * partial)
    if result.verdict is Verdict.SKIP:
        return style.paint(f"  {verdict}", "dim")
    return style.paint(*((f"✓ {verdict}", "green") if result.ok else (f"✗ {verdict}", "red")))


def solutions_table(results: Sequence[SolutionResult], style: Style) -> str:
    headers = ["solution", "lang", "verdict", "expect", "pass", "ms", "MiB", "tests"]
    middle = [
        [
            fit(result.language, 10),
            _verdict_cell(result, style),
            fit(result.expected, 12),
            f"{result.passed}/{len(result.tests)}" if result.tests else "",
            f"{result.slowest_s * 1000:.0f}" if result.tests else "",
            f"{result.peak_mib:.0f}" if result.tests else "",
        ]
        for result in results
    ]
    taken = sum(
        max(map(visible_width, column)) for column in zip(headers[1:], *middle, strict=False)
    )
    room = style.columns - taken - 2 * (len(headers) - 1)
    longest = max(visible_width(harmless(result.solution)) for result in results)
    name_width = max(len(headers[0]), min(longest, room - 8))
    rows = [
        [fit(result.solution, name_width), *cells, _strip(result, max(room - name_width, 5), style)]
        for result, cells in zip(results, middle, strict=True)
    ]
    return table(headers, rows, right=("pass", "ms", "MiB"))


def subtask_matrix(results: Sequence[SolutionResult], style: Style) -> str:
    """Returns a row for each subtask of each solution."""
    rows = [
        [
            fit(result.solution, 26) if index == 0 else "",
            fit(subtask.name, 16),
            painted(subtask.verdict, style, result.ok),
            f"{format_score(subtask.score)}/{format_score(subtask.max_score)}",
            f"{subtask.passed}/{subtask.total}",
            fit(subtask.message, 18),
        ]
        for result in results
        for index, subtask in enumerate(result.subtasks)
    ]
    headers = ["solution", "subtask", "verdict", "score", "pass", ""]
    start = 0 if len(results) > 1 else 1
    end = len(headers) if any(row[-1] for row in rows) else -1
    return table(headers[start:end], [row[start:end] for row in rows], right=("score", "pass"))


def _rows_shown(tests: Sequence[TestResult], unfold: bool) -> list[list[TestResult]]:
    """Runs of tests that share a row. The first few failures always have one each."""
    if unfold or len(tests) <= _FOLD_ABOVE:
        return [[test] for test in tests]
    notable = [test for test in tests if test.verdict.failed or test.close_to_limit]
    alone = {test.name for test in notable[:_FAILURES_SHOWN]}
    last = notable[_FAILURES_SHOWN - 1] if len(notable) > _FAILURES_SHOWN else None
    cut = tests.index(last) + 1 if last else len(tests)
    runs = groupby(
        tests[:cut],
        lambda test: (test.name in alone and test.name) or (test.verdict, test.unchecked),
    )
    return [list(run) for _, run in runs] + ([list(tests[cut:])] if tests[cut:] else [])


def _note_lines(note: str, width: int) -> list[str]:
    """Cuts a note to the width, but gives what the solution printed a line of its own."""
    parts = re.split(r"(?<=[,;]) (?=got |found)", note, maxsplit=1)
    return [fit(part, width) for part in ([note] if fit(note, width) == harmless(note) else parts)]


def tests_table(result: SolutionResult, style: Style, unfold: bool = False) -> str:
    runs = _rows_shown(result.tests, unfold)
    names = [
        fit(run[0].name, 30, keep_end=True) if len(run) == 1 else f"({len(run):,} tests)"
        for run in runs
    ]
    room = style.columns - max(map(visible_width, [*names, "test"])) - 29
    rows = []
    for name, run in zip(names, runs, strict=True):
        counts = Counter(test.verdict for test in run)
        verdict = next((each for each in counts if each.failed), run[0].verdict)
        if len(run) > 1:
            note = ", ".join(f"{n:,} {each}" for each, n in counts.items()) * (len(counts) > 1)
        else:
            parts = [
                "close to the limit" * run[0].close_to_limit,
                run[0].message.partition("\n")[0],
            ]
            note = "; ".join(filter(None, parts))
        ran = verdict is not Verdict.SKIP or run[0].unchecked
        shown = verdict_of(run[0], style) if verdict is run[0].verdict else painted(verdict, style)
        time = f"{max(test.time_s for test in run) * 1000:.0f}" * ran
        memory = f"{max(test.memory_mib for test in run):.1f}" * ran
        first, *rest = _note_lines(note, room)
        rows.append([name, shown, time, memory, first])
        rows += (["", "", "", "", line] for line in rest)
    # Laid out by hand, because importing tabulate would take longer than judging a few tests.
    rows.insert(0, ["test", "verdict", "ms", "MiB", "note" * any(row[-1] for row in rows)])
    widths = [max(map(visible_width, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(_test_row(row, widths) for row in rows)


def _test_row(cells: list[str], widths: list[int]) -> str:
    gaps = [" " * (width - visible_width(cell)) for cell, width in zip(cells, widths, strict=True)]
    name, verdict, time, memory, note = cells
    return (
        f"{name}{gaps[0]}  {verdict}{gaps[1]}  {gaps[2]}{time}  {gaps[3]}{memory}  {note}".rstrip()
    )


def summary(result: SolutionResult, style: Style) -> str:
    verdict = style.paint(result.verdict.value, "bold", _colour(result.verdict, False))
    parts = [f"{verdict} ({result.verdict.meaning})"]
    unchecked = sum(test.unchecked for test in result.tests)
    if unchecked and unchecked == len(result.tests):
        parts = [f"{style.paint('unchecked', 'bold', 'yellow')}: no test has an answer"]
    elif result.tests:
        parts.append(f"{result.passed}/{len(result.tests) - unchecked} passed")
        parts += [f"{unchecked} unchecked"] if unchecked else []
    if result.subtasks or 0 < result.score < result.max_score:
        parts.append(f"score {format_score(result.score)}/{format_score(result.max_score)}")
    if result.tests:
        parts += [format_seconds(result.slowest_s), f"{result.peak_mib:.1f} MiB"]
    return ", ".join(parts)


def total(results: Sequence[SolutionResult], seconds: float, style: Style) -> str:
    skipped = sum(result.verdict is Verdict.SKIP for result in results)
    unexpected = sum(not result.ok for result in results)
    parts = [f"{len(results) - skipped - unexpected} as expected"]
    parts += [f"{n} {word}" for n, word in ((unexpected, "unexpected"), (skipped, "skipped")) if n]
    line = f"{count_of(len(results), 'solution')}: {', '.join(parts)} ({seconds:.1f} s)"
    return style.paint(line, "bold", "red" if unexpected else "green")

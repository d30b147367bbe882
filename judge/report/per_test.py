"""The table of one solution's tests, which `submit` prints.

A long table is folded: neighbouring tests with the same verdict share a row. The first few tests
that failed, or came close to the time limit, keep rows of their own.

    test        verdict  ms  MiB  note
    ----------  -------  --  ---  -------------------------
    (30 tests)  AC       12  9.1
    31          WA        4  9.0  line 1: expected 3, got 4
    (19 tests)  AC        9  9.1
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from judge.model.results import SolutionResult, TestResult
from judge.model.verdict import Verdict
from judge.report.style import Style, fit, harmless, visible_width
from judge.report.terminal import deciding_verdict, painted, verdict_of

_MAX_UNFOLDED_TESTS = 20
_MAX_NOTABLE_ROWS = 10
_NAME_WIDTH = 30
_WIDTH_BESIDE_NAME_AND_NOTE = 29
"""The columns that the verdict, the time, the memory and the gaps are given."""
_BEFORE_ACTUAL_OUTPUT = r"(?<=[,;]) (?=got |found)"
"""A regex for the space at which `expected 3, got 4` is split into two lines."""


class _Line(NamedTuple):
    """The cells of one line of the table."""

    name: str = ""
    verdict: str = ""
    time: str = ""
    memory: str = ""
    note: str = ""


def tests_table(result: SolutionResult, style: Style, unfold: bool = False) -> str:
    """Returns the table. With `unfold`, every test has a row, however many there are."""
    if unfold or len(result.tests) <= _MAX_UNFOLDED_TESTS:
        groups = [[test] for test in result.tests]
    else:
        groups = _folded(result.tests)
    names = [_name(group) for group in groups]
    name_width = max(map(visible_width, ["test", *names]))
    note_width = style.columns - name_width - _WIDTH_BESIDE_NAME_AND_NOTE
    lines = []
    for name, group in zip(names, groups, strict=True):
        lines += _lines_of(name, group, note_width, style)
    return _laid_out(lines)


def _folded(tests: Sequence[TestResult]) -> list[list[TestResult]]:
    """Splits the tests into the groups that share a row."""
    notable = [test for test in tests if test.verdict.failed or test.close_to_limit]
    if len(notable) <= _MAX_NOTABLE_ROWS:
        return _groups_by_verdict(tests, notable)
    # All tests after the last notable one that is shown share a row, whatever their verdicts.
    notable = notable[:_MAX_NOTABLE_ROWS]
    end = tests.index(notable[-1]) + 1
    return [*_groups_by_verdict(tests[:end], notable), list(tests[end:])]


def _groups_by_verdict(
    tests: Sequence[TestResult], kept_apart: Sequence[TestResult]
) -> list[list[TestResult]]:
    """Groups neighbouring tests that have the same verdict, except for those `kept_apart`."""
    names_kept_apart = {test.name for test in kept_apart}

    def group_key(test: TestResult) -> object:
        if test.name in names_kept_apart:
            return test.name
        return test.verdict, test.unchecked

    return [list(group) for _, group in groupby(tests, group_key)]


def _name(group: Sequence[TestResult]) -> str:
    if len(group) > 1:
        return f"({len(group):,} tests)"
    return fit(group[0].name, _NAME_WIDTH, keep_end=True)


def _lines_of(name: str, group: Sequence[TestResult], note_width: int, style: Style) -> list[_Line]:
    """Returns the row of a group of tests, which has a second line if its note needs one."""
    first_test = group[0]
    verdict = deciding_verdict(group)
    if verdict is first_test.verdict:
        verdict_cell = verdict_of(first_test, style)
    else:
        verdict_cell = painted(verdict, style)
    time = memory = ""
    if verdict is not Verdict.SKIP or first_test.unchecked:
        time = f"{max(test.time_s for test in group) * 1000:.0f}"
        memory = f"{max(test.memory_mib for test in group):.1f}"
    note, *further_notes = _note_lines(_note(group), note_width)
    first_line = _Line(name=name, verdict=verdict_cell, time=time, memory=memory, note=note)
    return [first_line, *(_Line(note=text) for text in further_notes)]


def _note(group: Sequence[TestResult]) -> str:
    if len(group) == 1:
        return _note_of_test(group[0])
    counts = Counter(test.verdict for test in group)
    if len(counts) == 1:
        return ""
    return ", ".join(f"{count:,} {verdict}" for verdict, count in counts.items())


def _note_of_test(test: TestResult) -> str:
    remarks = []
    if test.close_to_limit:
        remarks.append("close to the limit")
    first_line = test.message.partition("\n")[0]
    if first_line:
        remarks.append(first_line)
    return "; ".join(remarks)


def _note_lines(note: str, width: int) -> list[str]:
    """Cuts a note to the width, but gives what the solution printed a line of its own."""
    whole = harmless(note)
    if fit(note, width) == whole:
        return [whole]
    return [fit(part, width) for part in re.split(_BEFORE_ACTUAL_OUTPUT, note, maxsplit=1)]


def _laid_out(lines: Sequence[_Line]) -> str:
    # This is done by hand, because importing tabulate takes longer than judging a few tests.
    has_notes = any(line.note for line in lines)
    header = _Line("test", "verdict", "ms", "MiB", "note" if has_notes else "")
    widths = [max(map(visible_width, column)) for column in zip(header, *lines, strict=True)]
    rule = _Line._make("-" * width for width in widths)
    return "\n".join(_aligned(line, widths) for line in (header, rule, *lines))


def _aligned(line: _Line, widths: Sequence[int]) -> str:
    """Joins a line's cells, with the text aligned to the left and the figures to the right."""
    padding = _Line._make(
        " " * (width - visible_width(cell)) for cell, width in zip(line, widths, strict=True)
    )
    cells = [
        line.name + padding.name,
        line.verdict + padding.verdict,
        padding.time + line.time,
        padding.memory + line.memory,
        line.note,
    ]
    return "  ".join(cells).rstrip()

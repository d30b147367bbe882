"""Shows why one test failed."""

import re
import textwrap

from judge.model.results import Evidence, Snippet, TestResult
from judge.report.style import Style, fit, harmless, harmless_lines, width_of
from judge.report.terminal import verdict_of

_MOST_LINES = 60


def _section(title: str, body: str, style: Style) -> str:
    return f"{style.paint(title, 'cyan')}\n{body}"


def snippet(text: Snippet, style: Style) -> str:
    """Returns numbered lines, with a caret under the first difference."""
    if len(text.lines) > _MOST_LINES:  # it was kept whole for a page
        start = max(0, text.mark[0] - 2) if text.mark else 0
        mark = text.mark and (text.mark[0] - start, text.mark[1])
        more = text.more or start + _MOST_LINES < len(text.lines)
        text = Snippet(text.lines[start : start + _MOST_LINES], text.first_line + start, more, mark)
    digits = len(str(text.first_line + len(text.lines)))
    margin = " " * (digits + 2)
    room = style.columns - digits - 5
    lines = []
    for index, line in enumerate(text.lines):
        number = style.paint(f"  {text.first_line + index:>{digits}} │", "dim")
        column = text.mark[1] if text.mark and text.mark[0] == index else None
        if column is None:
            lines.append(f"{number} {fit(line, room)}".rstrip())
            continue
        before = fit(line[:column], room * 2 // 3, keep_end=True)
        rest = fit(line[column:], room - width_of(before))
        word, space, rest = rest.partition(" ")
        lines.append(f"{number} {before}{style.paint(word, 'inverse')}{space}{rest}")
        lines.append(f"{margin}   {' ' * width_of(before)}{style.paint('^', 'red', 'bold')}")
    if text.more:
        lines.append(style.paint(f"{margin} … the rest is left out", "dim"))
    return "\n".join(lines) or style.paint("  (empty)", "dim")


def evidence(shown: Evidence, style: Style, whole: bool = False) -> str:
    """Returns the texts of a test. Unless `whole`, a long stderr is shortened."""
    texts = {"input": shown.input, "expected": shown.expected, "output": shown.output}
    sections = [
        _section(f"{name} of {shown.case}" if shown.case else name, snippet(text, style), style)
        for name, text in texts.items()
        if text
    ]
    if shown.dialogue:
        turns = "\n".join(f"  {fit(line, style.columns - 2)}" for line in shown.dialogue)
        sections.append(_section("dialogue (> solution, < interactor)", turns, style))
    if shown.stderr:
        lines = shown.stderr.split("\n")
        lines = (
            lines if whole or len(lines) <= 21 else [*lines[:10], "... shortened ...", *lines[-10:]]
        )
        sections.append(
            _section(
                "stderr",
                textwrap.indent(harmless_lines("\n".join(lines)), "  ")
                if whole
                else style.wrap("\n".join(lines), "  "),
                style,
            )
        )
    if shown.crash:
        sections.append(_section("under the sanitizers", style.wrap(shown.crash, "  "), style))
    return "\n".join(sections)


def failure(test: TestResult, style: Style, whole: bool = False) -> str:
    title = f"{verdict_of(test, style)} on {style.paint(harmless(test.name), 'bold')}"
    crash = test.evidence.crash if test.evidence else ""
    message = (
        re.sub(rf"(; )?{re.escape(crash)}$", "", test.message, flags=re.M)
        if crash
        else test.message
    )
    parts = [title, message and style.wrap(message, "  ")]
    parts.append(evidence(test.evidence, style, whole) if test.evidence else "")
    return "\n".join(filter(None, parts))

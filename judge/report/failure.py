"""Shows on a terminal why one test failed: its message, its texts and the first difference."""

import re
import textwrap

from judge.model.results import Evidence, Snippet, SolutionResult, TestResult
from judge.report.style import Style, fit, harmless, harmless_lines, width_of
from judge.report.terminal import verdict_of

_INDENT = "  "
_MAX_SNIPPET_LINES = 60
_LINES_BEFORE_DIFFERENCE = 2
_STDERR_LINES_AT_EACH_END = 10


def failure(test: TestResult, style: Style, whole: bool = False) -> str:
    """Returns a test's verdict, message and evidence. With `whole`, stderr is not shortened."""
    parts = [f"{verdict_of(test, style)} on {style.paint(harmless(test.name), 'bold')}"]
    message = _message_without_crash(test)
    if message:
        parts.append(style.wrap(message, _INDENT))
    texts = evidence(test.evidence, style, whole) if test.evidence else ""
    if texts:
        parts.append(texts)
    return "\n".join(parts)


def message_beyond_test(result: SolutionResult) -> str:
    """Returns what a solution's message adds to that of its first failed test, such as a hint."""
    test = result.first_failure
    if test is None:
        return result.message.strip()
    return result.message.removeprefix(test.message).strip()


def evidence(shown: Evidence, style: Style, whole: bool = False) -> str:
    """Returns a section for each text of a test. With `whole`, stderr is not shortened."""
    sections = {}
    snippets = {"input": shown.input, "expected": shown.expected, "output": shown.output}
    for name, text in snippets.items():
        if text is not None:
            title = f"{name} of {shown.case}" if shown.case else name
            sections[title] = snippet(text, style)
    if shown.dialogue:
        width = style.columns - len(_INDENT)
        turns = [_INDENT + fit(line, width) for line in shown.dialogue]
        sections["dialogue (> solution, < interactor)"] = "\n".join(turns)
    if shown.stderr:
        sections["stderr"] = _stderr(shown.stderr, style, whole)
    if shown.crash:
        sections["under the sanitizers"] = style.wrap(shown.crash, _INDENT)
    return "\n".join(f"{style.paint(title, 'cyan')}\n{body}" for title, body in sections.items())


def snippet(text: Snippet, style: Style) -> str:
    """Returns numbered lines, with a caret under the first difference."""
    text = _shortened(text)
    digits = _digits_of_line_numbers(text)
    margin = _INDENT + " " * digits
    width = _width_for_lines(text, style)
    marked_index, marked_column = text.mark or (None, 0)
    lines = []
    for index, line in enumerate(text.lines):
        number = style.paint(f"{_INDENT}{text.first_line + index:>{digits}} │", "dim")
        if index == marked_index:
            highlighted, caret = _line_with_caret(line, marked_column, width, style)
            lines += [f"{number} {highlighted}", f"{margin}   {caret}"]
        else:
            lines.append(f"{number} {fit(line, width)}".rstrip())
    if text.more:
        lines.append(style.paint(f"{margin} … the rest is left out", "dim"))
    if not lines:
        return style.paint(f"{_INDENT}(empty)", "dim")
    return "\n".join(lines)


def shows_in_full(text: Snippet, original: bytes, style: Style) -> bool:
    """Says whether `snippet` leaves out nothing of the text that it was cut from."""
    text = _shortened(text)
    width = _width_for_lines(text, style)
    if text.more or any(width_of(harmless(line)) > width for line in text.lines):
        return False
    # A very long line was shortened already when the snippet was made.
    return "\n".join(text.lines) == original.decode(errors="backslashreplace").removesuffix("\n")


def _digits_of_line_numbers(text: Snippet) -> int:
    return len(str(text.first_line + len(text.lines)))


def _width_for_lines(text: Snippet, style: Style) -> int:
    return style.columns - len(f"{_INDENT} │ ") - _digits_of_line_numbers(text)


def _shortened(text: Snippet) -> Snippet:
    """Cuts a snippet that was kept whole for a web page down to the lines around its mark."""
    if len(text.lines) <= _MAX_SNIPPET_LINES:
        return text
    start = 0
    mark = None
    if text.mark:
        index, column = text.mark
        start = max(0, index - _LINES_BEFORE_DIFFERENCE)
        mark = (index - start, column)
    end = start + _MAX_SNIPPET_LINES
    return Snippet(
        lines=text.lines[start:end],
        first_line=text.first_line + start,
        more=text.more or end < len(text.lines),
        mark=mark,
    )


def _line_with_caret(line: str, column: int, width: int, style: Style) -> tuple[str, str]:
    """Returns the line with the word at `column` highlighted, and a line with a caret under it."""
    # At least a third of the width is left for the difference and what follows it.
    before = fit(line[:column], width * 2 // 3, keep_end=True)
    word, space, after = fit(line[column:], width - width_of(before)).partition(" ")
    highlighted = f"{before}{style.paint(word, 'inverse')}{space}{after}"
    caret = " " * width_of(before) + style.paint("^", "red", "bold")
    return highlighted, caret


def _stderr(text: str, style: Style, whole: bool) -> str:
    if whole:
        return textwrap.indent(harmless_lines(text), _INDENT)
    lines = text.split("\n")
    kept = _STDERR_LINES_AT_EACH_END
    shortened = [*lines[:kept], "... shortened ...", *lines[-kept:]]
    if len(shortened) < len(lines):
        lines = shortened
    return style.wrap("\n".join(lines), _INDENT)


def _message_without_crash(test: TestResult) -> str:
    """Returns a test's message without the sanitizers' report, which has a section of its own."""
    if not (test.evidence and test.evidence.crash):
        return test.message
    crash_at_end_of_line = rf"(; )?{re.escape(test.evidence.crash)}$"
    return re.sub(crash_at_end_of_line, "", test.message, flags=re.MULTILINE)

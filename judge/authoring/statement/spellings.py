r"""Respells the formulas in a statement, so that the Markdown parser reads them as they are meant.

Statements are often pasted from elsewhere. LaTeX has `\(n\)` and `\[n\]`, and Codeforces `$$$n$$$`,
where the parser knows only `$n$` and `$$n$$`. In a table, it takes the bars of `$|s|$` for the ends
of cells, and drops whatever does not fit the row.
"""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt

_CODE_SPAN = r"(?P<ticks>`+).+?(?P=ticks)"
_OTHER_MARKS = re.compile(
    rf"""
    {_CODE_SPAN}
  | \${{6}} (?P<displayed> [^$]+ ) \${{6}}
  | \${{3}} (?P<inline> [^$]+ ) \${{3}}
  | \$\$ [^$]+ \$\$ | \$ [^$\n]+ \$              # a formula that needs no change
  | \\\( (?P<in_parentheses> (?s:.){{1,2000}}? ) \\\)
  | (?<!\w) \\\[ (?P<in_brackets> (?s:.){{1,2000}}? ) \\\]
  | \\.
    """,
    re.VERBOSE,
)
_TEX_COMMAND = r"\\[a-zA-Z]"
_WORD_JOINER = "\u2060"

_RULE_UNDER_HEADINGS = re.compile(r"(?=.*\|)[ >]*\|?(?: *:?-+:? *\|)*(?: *:?-+:? *)?\s*")
_BAR = re.compile(r"(?<!\\)\|")
_CODE_OR_FORMULA = re.compile(rf"{_CODE_SPAN}|\$[^$\n]+\$(?!\d)")


def respelt(body: str, warn: Callable[[str], None]) -> str:
    """Returns the Markdown with its formulas in dollars, and their bars escaped inside tables."""
    lines = body.split("\n")
    for start, end in reversed(_runs_of_prose(body)):
        prose = _OTHER_MARKS.sub(_in_dollars, "\n".join(lines[start:end]))
        lines[start:end] = _with_whole_rows(prose.split("\n"), warn)
    return "\n".join(lines)


def _runs_of_prose(body: str) -> list[tuple[int, int]]:
    """Returns the ranges of lines that lie between blocks of code."""
    runs = []
    start = 0
    for token in MarkdownIt("commonmark").parse(body):
        if token.type in ("fence", "code_block") and token.map:
            runs.append((start, token.map[0]))
            start = token.map[1]
    runs.append((start, body.count("\n") + 1))
    return [(start, end) for start, end in runs if start < end]


def _in_dollars(match: re.Match[str]) -> str:
    if match["displayed"]:
        return _between("$$", match["displayed"], match)
    if match["inline"] or match["in_parentheses"]:
        return _between("$", match["inline"] or match["in_parentheses"], match)
    if match["in_brackets"] and _is_displayed_formula(match):
        return _between("$$", match["in_brackets"], match)
    return match[0]


def _is_displayed_formula(match: re.Match[str]) -> bool:
    r"""Tells a formula from `\[1, 5\]`, which is Markdown for two plain brackets."""
    before = match.string[: match.start()].rpartition("\n")[2]
    after = match.string[match.end() :].partition("\n")[0]
    stands_alone = not (before + after).strip()
    return stands_alone or re.search(_TEX_COMMAND, match["in_brackets"]) is not None


def _between(dollars: str, tex: str, match: re.Match[str]) -> str:
    # The parser takes a dollar beside a digit for money, so something invisible must part them.
    before = _WORD_JOINER if match.string[: match.start()][-1:].isdigit() else ""
    after = _WORD_JOINER if match.string[match.end() :][:1].isdigit() else ""
    return f"{before}{dollars}{tex}{dollars}{after}"


def _with_whole_rows(lines: list[str], warn: Callable[[str], None]) -> list[str]:
    columns = 0  # of the table that the line is in, or 0 outside tables
    mended = []
    for line, next_line in zip(lines, [*lines[1:], ""], strict=True):
        if not line.strip():
            columns = 0
        elif not columns and _RULE_UNDER_HEADINGS.fullmatch(next_line):
            columns = _cell_count(next_line)
        if columns and _cell_count(line) > columns:
            line = _CODE_OR_FORMULA.sub(lambda match: _BAR.sub(r"\\|", match[0]), line)
        if columns and _cell_count(line) > columns:
            warn(f"a table's row has too many cells, so its end is lost: {line.strip()}")
        mended.append(line)
    return mended


def _cell_count(row: str) -> int:
    cells = _BAR.split(row.lstrip(" >").rstrip())
    return len(cells) - [cells[0], cells[-1]].count("")

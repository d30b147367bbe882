"""Names the likely cause of a compile error that the compiler's own words hide."""

import re

from judge.languages.neighbours import has_sibling_source, missing_neighbour_hint
from judge.languages.sources import Sources

# As Clang and GCC word it.
_MISSING_HEADER = (
    r"fatal error: (?:'(.+)' file not found|(.+): (?:No such file or directory|Permission denied))"
)
_UNDEFINED_BUT_NOT_MAIN = "undefined reference to .(?!main)"
_LINE_NUMBER = r"(?::|line )(\d+)\b"
_STRING_OR_COMMENT = rb'"[^"]*"|//.*'
_NO_BREAK_SPACE = "\xa0".encode()


def compile_hint(message: str, sources: Sources) -> str:
    """Returns one line for the end of the compiler's message, or "" if no rule fits."""
    for rule in (_missing_header, _unlinked_file, missing_neighbour_hint, _no_break_spaces):
        hint = rule(message, sources)
        if hint:
            return hint
    return ""


def _missing_header(message: str, sources: Sources) -> str:
    missing = re.search(_MISSING_HEADER, message)
    if not missing:
        return ""
    header = missing[1] or missing[2]
    if header.startswith(("bits/", "ext/")):
        return f"{header} comes only with GCC: name g++ in judge.yaml, or include what you use"
    return (
        f"{header} is not among the program's own source files; if it belongs to a library, "
        "list that library's folder under 'include:' in judge.yaml"
    )


def _unlinked_file(message: str, sources: Sources) -> str:
    is_single_file = bool(sources.shown)
    if not (is_single_file and re.search(_UNDEFINED_BUT_NOT_MAIN, message)):
        return ""
    if len(sources.files) > 1 or has_sibling_source(sources):
        return "only included files come along; to link several, submit their folder"
    return ""


def _no_break_spaces(message: str, sources: Sources) -> str:
    blamed_lines = set(re.findall(_LINE_NUMBER, message))
    users_main, _ = sources.names
    for number, line in enumerate(sources.files[users_main].split(b"\n"), 1):
        if str(number) in blamed_lines and _NO_BREAK_SPACE in re.sub(_STRING_OR_COMMENT, b"", line):
            return f"line {number} has no-break spaces, as code from a web page does; retype them"
    return ""

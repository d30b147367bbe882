"""Names the likely cause of a compile error that the compiler's own words hide."""

import re

from judge.languages.neighbours import has_sibling_source, missing_neighbour_hint
from judge.languages.sources import Sources

_MISSING = (
    r"fatal error: (?:'(.+)' file not found|(.+): (?:No such file or directory|Permission denied))"
)


def compile_hint(message: str, sources: Sources) -> str:
    """Returns one line for the end of the compiler's message, or nothing."""
    if missing := re.search(_MISSING, message):
        header = missing[1] or missing[2]
        if header.startswith(("bits/", "ext/")):
            return f"{header} comes only with GCC: name g++ in judge.yaml, or include what you use"
        return (
            f"{header} is not among the program's own source files; if it belongs to a library, "
            "list that library's folder under 'include:' in judge.yaml"
        )
    is_unlinked = re.search("undefined reference to .(?!main)", message)
    if sources.shown and is_unlinked and (len(sources.files) > 1 or has_sibling_source(sources)):
        return "only included files come along; to link several, submit their folder"
    if hint := missing_neighbour_hint(message, sources):
        return hint
    blamed = set(re.findall(r"(?::|line )(\d+)\b", message))
    for number, line in enumerate(sources.files[sources.names[0]].split(b"\n"), 1):
        if str(number) in blamed and "\xa0".encode() in re.sub(rb'"[^"]*"|//.*', b"", line):
            return f"line {number} has no-break spaces, as code from a web page does; retype them"
    return ""

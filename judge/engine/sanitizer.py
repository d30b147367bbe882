"""Reads a sanitizer's report for the one line that a person needs."""

import os
import re

from judge.languages.program import Program

# The first of these that fits the report captures the cause.
_CAUSES = (
    r"runtime error: (.+)",
    r"(Assertion .+ failed)",
    r"terminate called after throwing an instance of ('.+'(?:\n\s+what\(\): .+)?)",
    r"ERROR: AddressSanitizer: (\S+)",
)
_IN_PLAIN_WORDS = {
    "SEGV": "invalid memory access",
    "FPE": "division by zero",
    "stack-overflow": "stack overflow: endless or too deep recursion",
    "container-overflow": "access past the end of a vector",
}


def describe_crash(program: Program, stderr: bytes) -> str:
    """Returns `file:line: cause` for the user's innermost frame, or "" without a report."""
    report = program.in_users_terms(stderr)
    cause = _cause(report)
    if not cause:
        return ""
    place = _first_own_line(report, program)
    return f"{place}: {cause}" if place else cause


def _cause(report: str) -> str:
    for pattern in _CAUSES:
        match = re.search(pattern, report)
        if match:
            cause = " ".join(_IN_PLAIN_WORDS.get(match[1], match[1]).split())
            is_exception = cause.startswith("'")
            return f"uncaught {cause}" if is_exception else cause
    return ""


def _first_own_line(report: str, program: Program) -> str:
    """Returns the first `file:line` in the report whose file is one of the program's sources."""
    sources = {*program.paths.values(), *os.listdir(program.entry.files)} - {"main"}
    any_source = "|".join(map(re.escape, sources))
    match = re.search(rf"(?m)(?:^|\s)(?:\./)?((?:{any_source}):\d+)", report)
    return match[1] if match else ""

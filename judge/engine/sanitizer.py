"""Reads a sanitizer's report for the one line that a person needs."""

import os
import re

from judge.languages.program import Program

_CAUSES = (
    r"runtime error: (.+)",
    r"(Assertion .+ failed)",
    r"terminate called after throwing an instance of ('.+'(?:\n\s+what\(\): .+)?)",
    r"ERROR: AddressSanitizer: (\S+)",
)
_PLAINLY = {
    "SEGV": "invalid memory access",
    "FPE": "division by zero",
    "stack-overflow": "stack overflow: endless or too deep recursion",
    "container-overflow": "access past the end of a vector",
}


def describe_crash(program: Program, stderr: bytes) -> str:
    """Returns `file:line: cause` for the user's innermost frame, or nothing without a report."""
    report = program.in_users_terms(stderr)
    found = next(filter(None, (re.search(pattern, report) for pattern in _CAUSES)), None)
    if found is None:
        return ""
    cause = " ".join(_PLAINLY.get(found[1], found[1]).split())
    if cause.startswith("'"):
        cause = f"uncaught {cause}"
    names = "|".join(
        map(re.escape, {*program.paths.values(), *os.listdir(program.entry.files)} - {"main"})
    )
    place = re.search(rf"(?m)(?:^|\s)(?:\./)?((?:{names}):\d+)", report)
    return f"{place[1]}: {cause}" if place else cause

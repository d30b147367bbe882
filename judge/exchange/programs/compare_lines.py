"""A testlib-style checker that compares as the judge does.

compare_lines.py INPUT OUTPUT ANSWER MODE IGNORE_CASE [ABSOLUTE RELATIVE EXACT_INTEGERS]
"""

from __future__ import annotations

import re
import sys
from decimal import Decimal, DecimalException

NUMBER = re.compile(rb"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")


def read_lines(path: str, mode: str, ignore_case: bool) -> list[bytes]:
    with open(path, "rb") as file:
        text = file.read().lower() if ignore_case else file.read()
    if mode in ("tokens", "exact"):
        return [b" ".join(text.split()) if mode == "tokens" else text]
    return [line.rstrip() for line in text.rstrip().split(b"\n")]


def blank_lines(path: str) -> int:
    with open(path, "rb") as file:
        return sum(not line.strip() for line in file)


def close_enough(given: bytes, wanted: bytes, tolerance: list[str]) -> bool:
    if not (tolerance and NUMBER.fullmatch(given) and NUMBER.fullmatch(wanted)):
        return given == wanted
    try:
        value, absolute, relative = map(Decimal, [wanted.decode(), *tolerance[:2]])
        if tolerance[2:] == ["True"] and wanted.lstrip(b"+-").isdigit():
            absolute = relative = Decimal(0)
        return abs(Decimal(given.decode()) - value) <= max(absolute, relative * abs(value))
    except DecimalException:
        return given == wanted


def main(output: str, answer: str, mode: str, ignore_case: str, *tolerance: str) -> None:
    given, wanted = (read_lines(path, mode, ignore_case == "True") for path in (output, answer))
    if mode == "unordered-lines":
        if max(given.count(b""), wanted.count(b"")) <= min(map(blank_lines, (output, answer))):
            given, wanted = ([line for line in lines if line] for lines in (given, wanted))
        given, wanted = sorted(given), sorted(wanted)
    if len(given) != len(wanted):
        sys.exit(f"wrong answer: {len(given)} lines, expected {len(wanted)}")
    for number, lines in enumerate(zip(given, wanted), 1):
        ours, theirs = (re.findall(rb"\S+|\s", line) for line in lines)
        same = (close_enough(a, b, list(tolerance)) for a, b in zip(ours, theirs))
        if len(ours) != len(theirs) or not all(same):
            sys.exit(f"wrong answer on line {number}")


if __name__ == "__main__":
    main(*sys.argv[2:])

"""A testlib-style checker that compares as the judge does. It is copied into packages.

compare_lines.py INPUT OUTPUT ANSWER MODE IGNORE_CASE [ABSOLUTE RELATIVE EXACT_INTEGERS]

IGNORE_CASE and EXACT_INTEGERS are `True` or `False`.
"""

from __future__ import annotations

import re
import sys
from decimal import Decimal, DecimalException
from pathlib import Path
from typing import NamedTuple

NUMBER = re.compile(rb"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
TOKEN_OR_SPACE = re.compile(rb"\S+|\s")


class _Tolerance(NamedTuple):
    absolute: Decimal
    relative: Decimal
    exact_integers: bool


def read_lines(path: str, mode: str, ignore_case: bool) -> list[bytes]:
    """Returns the lines to compare. In the modes `tokens` and `exact`, the whole file is one."""
    text = Path(path).read_bytes()
    if ignore_case:
        text = text.lower()
    if mode == "tokens":
        return [b" ".join(text.split())]
    if mode == "exact":
        return [text]
    return [line.rstrip() for line in text.rstrip().split(b"\n")]


def count_blank_lines(path: str) -> int:
    with open(path, "rb") as file:
        return sum(1 for line in file if not line.strip())


def tokens_match(given: bytes, wanted: bytes, tolerance: _Tolerance | None) -> bool:
    if not (tolerance and NUMBER.fullmatch(given) and NUMBER.fullmatch(wanted)):
        return given == wanted
    try:
        value = Decimal(wanted.decode())
        error = abs(Decimal(given.decode()) - value)
        if tolerance.exact_integers and wanted.lstrip(b"+-").isdigit():
            return error == 0
        return error <= max(tolerance.absolute, tolerance.relative * abs(value))
    except DecimalException:  # an exponent beyond what Decimal can hold
        return given == wanted


def lines_match(given: bytes, wanted: bytes, tolerance: _Tolerance | None) -> bool:
    given_tokens = TOKEN_OR_SPACE.findall(given)
    wanted_tokens = TOKEN_OR_SPACE.findall(wanted)
    if len(given_tokens) != len(wanted_tokens):
        return False
    pairs = zip(given_tokens, wanted_tokens)
    return all(tokens_match(token, expected, tolerance) for token, expected in pairs)


def parse_tolerance(words: tuple[str, ...]) -> _Tolerance | None:
    if not words:
        return None
    absolute, relative, *flags = words
    return _Tolerance(Decimal(absolute), Decimal(relative), exact_integers=flags == ["True"])


def main(data: str, output: str, answer: str, mode: str, ignore_case: str, *rest: str) -> None:
    """Exits with 1 and a message if the output differs from the answer."""
    tolerance = parse_tolerance(rest)
    given = read_lines(output, mode, ignore_case == "True")
    wanted = read_lines(answer, mode, ignore_case == "True")
    if mode == "unordered-lines":
        # A blank line of one file may be matched by one that was trimmed from the other's end.
        needed = max(given.count(b""), wanted.count(b""))
        if needed <= min(count_blank_lines(output), count_blank_lines(answer)):
            given = [line for line in given if line]
            wanted = [line for line in wanted if line]
        given.sort()
        wanted.sort()
    if len(given) != len(wanted):
        sys.exit(f"wrong answer: {len(given)} lines, expected {len(wanted)}")
    for number, (line, expected) in enumerate(zip(given, wanted), 1):
        if not lines_match(line, expected, tolerance):
            sys.exit(f"wrong answer on line {number}")


if __name__ == "__main__":
    main(*sys.argv[1:])

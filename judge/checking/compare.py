"""The built-in comparisons. All work on bytes in linear time, and most as streams."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, zip_longest
from operator import countOf
from typing import NamedTuple

from judge.checking import canonical, locate, whole_texts
from judge.checking.canonical import Chunks, ChunkSource
from judge.checking.locate import Place
from judge.checking.numbers import first_far, is_close, numbers_in
from judge.model.checking import Comparison, Tolerance
from judge.model.results import Snippet
from judge.model.text import shorten
from judge.model.units import count_of

_SHOWN = 40
_BUCKETS = 1024


class Difference(NamedTuple):
    message: str
    expected: Snippet
    output: Snippet


def compare(answer: ChunkSource, output: ChunkSource, comparison: Comparison) -> Difference | None:
    """Returns the first difference that matters, or None if the output is right."""
    if _common_length(answer(), output()) is None:
        return None
    trimmed = canonical.without_last_spaces(output())  # by far the most common difference
    if comparison.mode != "exact" and _common_length(answer(), trimmed) is None:
        return None
    if comparison.mode in whole_texts.RULES:
        texts = [b"".join(each()) for each in (answer, output)]
        wanted, given = map(bytes.lower, texts) if comparison.ignore_case else texts
        message = whole_texts.RULES[comparison.mode](
            wanted, given, comparison.tolerance or Tolerance()
        )
        starts = locate.opening(answer(), 6), locate.opening(output(), 6)
        return Difference(message, *starts) if message else None
    if comparison.mode == "numbers":
        if any(numbers_in(answer())):
            return _compare_numbers(answer, output, comparison.tolerance or Tolerance())
        comparison = comparison._replace(mode="tokens")  # or anything at all would pass

    def prepared(source: ChunkSource) -> ChunkSource:
        def chunks() -> Iterator[bytes]:
            folded = map(bytes.lower, source()) if comparison.ignore_case else source()
            if comparison.mode == "exact":
                return folded
            return (canonical.tokens if comparison.mode == "tokens" else canonical.lines)(folded)

        return chunks

    sides = prepared(answer), prepared(output)
    length = _common_length(sides[0](), sides[1]())
    if length is None:
        return None
    if comparison.mode == "unordered-lines":
        return _compare_unordered(answer, output, sides)
    if comparison.mode == "tokens":
        return _compare_tokens(answer, output, sides, length, comparison.tolerance)
    offsets: tuple[int, int] | None = length, length
    if comparison.tolerance:
        is_laid_alike = _common_length(*(canonical.layout(side()) for side in sides)) is None
        tokens = [canonical.tokens(side()) for side in sides]
        if is_laid_alike and _first_far_token(tokens[0], tokens[1], comparison.tolerance) is None:
            return None
        offsets = _first_far_piece(sides[0](), sides[1](), comparison.tolerance)
    if offsets is None:
        return None
    places = []
    for source, side, offset in zip((answer, output), sides, offsets, strict=True):
        line, column = locate.line_and_column(side(), offset)
        places.append(locate.place_at(source(), locate.offset_of_line(source(), line) + column))
    return _line_difference(places[0], places[1], exact=comparison.mode == "exact")


def _common_length(left: Chunks, right: Chunks) -> int | None:
    """Returns the length of the longest common start; None if the two are identical."""
    left, right = iter(left), iter(right)
    length = 0
    ours = theirs = b""
    while True:
        ours, theirs = ours or next(left, b""), theirs or next(right, b"")
        size = min(len(ours), len(theirs))
        if not size:
            return length if ours or theirs else None
        if ours[:size] != theirs[:size]:
            return length + next(index for index in range(size) if ours[index] != theirs[index])
        length += size
        ours, theirs = ours[size:], theirs[size:]


def _compare_tokens(
    answer: ChunkSource,
    output: ChunkSource,
    sides: tuple[ChunkSource, ChunkSource],
    length: int,
    tolerance: Tolerance | None,
) -> Difference | None:
    index = 0
    if tolerance:
        if (far := _first_far_token(sides[0](), sides[1](), tolerance)) is None:
            return None
        index = far
    else:
        newlines = (chunk.replace(b" ", b"\n") for chunk in sides[0]())
        index, column = locate.line_and_column(newlines, length)
    # In a long token, show the place where it differs rather than its start.
    skipped = column - _SHOWN // 2 if not tolerance and column >= _SHOWN else 0
    expected, actual = (
        locate.place_at(source(), locate.offset_of_token(source(), index) + skipped)
        for source in (answer, output)
    )
    wanted_text, given_text = (
        "…" * bool(skipped) + shorten(place.token, _SHOWN) for place in (expected, actual)
    )
    if not actual.token:
        message = _ended_early(actual, wanted_text, expected.line)
    elif not expected.token:
        message = f"line {actual.line}: the answer ended, but the output goes on with {given_text}"
    else:
        message = f"line {actual.line}: expected {wanted_text}, got {given_text}"
    return Difference(message, expected.snippet(), actual.snippet())


def _first_far_token(left: Chunks, right: Chunks, tolerance: Tolerance) -> int | None:
    """Takes two streams of canonical tokens."""
    batches = canonical.split(left, b" "), canonical.split(right, b" ")
    wanted: list[bytes] = []
    given: list[bytes] = []
    passed = 0
    while True:
        wanted, given = wanted or next(batches[0], []), given or next(batches[1], [])
        size = min(len(wanted), len(given))
        if not size:
            return passed if wanted or given else None
        if (far := first_far(wanted[:size], given[:size], tolerance)) is not None:
            return passed + far
        passed, wanted, given = passed + size, wanted[size:], given[size:]


def _compare_numbers(
    answer: ChunkSource, output: ChunkSource, tolerance: Tolerance
) -> Difference | None:
    pairs = zip_longest(numbers_in(answer()), numbers_in(output()), fillvalue=b"")
    for place, (wanted, given) in enumerate(pairs, 1):
        if wanted != given and not is_close(wanted, given, tolerance):
            ours, theirs = (shorten(each, _SHOWN) or "no more" for each in (wanted, given))
            message = f"number {place}: expected {ours}, got {theirs}"
            return Difference(message, locate.opening(answer(), 6), locate.opening(output(), 6))
    return None


def _ended_early(actual: Place, wanted: str, line: int) -> str:
    state = "ended early" if actual.before.strip() else "is empty, so it ended early"
    return f"line {line}: the output {state}; expected {wanted}"


def _first_far_piece(left: Chunks, right: Chunks, tolerance: Tolerance) -> tuple[int, int] | None:
    """Numbers may differ by the tolerance; everything between them must be the same."""

    def pieces(chunks: Chunks) -> Iterator[bytes]:
        # The added newline tells a last line that has one from a last line that has not.
        for batch in canonical.split(chain(chunks, [b"\n"]), b"\n"):
            for line in batch:
                yield from (match[0] for match in re.finditer(rb"\S+|\s", line + b"\n"))

    ours = theirs = 0
    for wanted, given in zip_longest(pieces(left), pieces(right), fillvalue=b""):
        if wanted != given and not is_close(wanted, given, tolerance):
            return ours, theirs
        ours, theirs = ours + len(wanted), theirs + len(given)
    return None


def _line_difference(expected: Place, actual: Place, exact: bool) -> Difference:
    def quoted(place: Place) -> str:
        start, rest = place.in_line
        start = "…".encode() + start[-_SHOWN // 2 :] if len(start) > _SHOWN // 2 else start
        text = shorten(start + (rest if exact else rest.rstrip()), _SHOWN + 10)
        return '"' + text.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t") + '"'

    def has_ended(place: Place) -> bool:
        return not (place.in_line[0] or place.more or (place.after if exact else place.token))

    if has_ended(actual):
        message = _ended_early(actual, quoted(expected), expected.line)
    elif has_ended(expected):
        message = (
            f"line {actual.line}: the answer ended, but the output goes on with {quoted(actual)}"
        )
    else:
        message = f"line {actual.line}: expected {quoted(expected)}, got {quoted(actual)}"
    return Difference(message, expected.snippet(), actual.snippet())


def _compare_unordered(
    answer: ChunkSource, output: ChunkSource, sides: tuple[ChunkSource, ChunkSource]
) -> Difference | None:
    """Compares sums of salted hashes. If those differ, it reads one differing bucket in full."""
    from zlib import crc32

    def lines(side: ChunkSource) -> Iterator[bytes]:
        return chain.from_iterable(canonical.split(side(), b"\n"))

    salted = os.urandom(16).__add__  # Python's own key for SipHash may have been fixed
    totals = [sum(map(hash, map(salted, filter(None, lines(side))))) for side in sides]
    sums = [0] * _BUCKETS
    for sign, side in zip((1, -1), sides, strict=True) if totals[0] != totals[1] else ():
        for line in filter(None, lines(side)):
            sums[crc32(line) % _BUCKETS] += sign * hash(salted(line))
    differing = next((index for index, total in enumerate(sums) if total), None)
    if differing is None:
        # An empty line that comes last is as good as any other, and spare ones there are free.
        needed = max(countOf(lines(side), b"") for side in sides)
        spare = (countOf(map(bytes.strip, lines(text)), b"") for text in (answer, output))
        if not needed or needed <= min(spare):
            return None
        differing = crc32(b"")
    wanted, given = (
        Counter(line for line in lines(side) if crc32(line) % _BUCKETS == differing)
        for side in sides
    )
    line = next(line for line in chain(wanted, given) if wanted[line] != given[line])
    message = (
        f'the line "{shorten(line, _SHOWN)}": expected {count_of(wanted[line], "time")}, '
        f"got {count_of(given[line], 'time')}"
    )
    return Difference(message, locate.opening(answer(), 6), locate.opening(output(), 6))

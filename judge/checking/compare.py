"""The built-in comparisons. All work on bytes in linear time, and most of them as streams."""

import re
from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import NamedTuple

from judge.checking import canonical, difference, locate, whole_texts
from judge.checking.canonical import Chunks, ChunkSource, are_equal, first_difference
from judge.checking.difference import SHOWN, Difference
from judge.checking.extraction import extracted_pair
from judge.checking.locate import Position
from judge.checking.numbers import first_far_token, is_close, numbers_in
from judge.checking.unordered import unordered_difference
from judge.model.checking import Comparison, Tolerance
from judge.model.text import shorten

_WORTH_C_BYTES = 1 << 16  # below this, Python is done before the C code is loaded


class _Text(NamedTuple):
    """An answer or an output, and the comparison that decides its canonical form."""

    original: ChunkSource
    comparison: Comparison

    def folded(self) -> Iterator[bytes]:
        """Yields the text, in lower case if the comparison ignores case."""
        if self.comparison.ignore_case:
            return map(bytes.lower, self.original())
        return self.original()

    def canonical(self) -> Iterator[bytes]:
        if self.comparison.mode == "exact":
            return self.folded()
        if self.comparison.mode == "tokens":
            return canonical.tokens(self.folded())
        return canonical.lines(self.folded())

    def position_at(self, canonical_offset: int) -> Position:
        """Returns the place in the original that has the same line and column."""
        line, column = locate.line_and_column(self.canonical(), canonical_offset)
        offset = locate.offset_of_line(self.original(), line) + column
        return locate.place_at(self.original(), offset)


def compare(answer: ChunkSource, output: ChunkSource, comparison: Comparison) -> Difference | None:
    """Returns the first difference that matters, or None if the output is right."""
    if comparison.extract:
        return _compare_extracts(answer, output, comparison)
    if _is_plainly_right(answer, output, comparison):
        return None
    if comparison.mode in whole_texts.RULES:
        return _compare_whole_texts(_Text(answer, comparison), _Text(output, comparison))
    if comparison.mode == "numbers":
        if any(numbers_in(answer())):
            return _compare_numbers(answer, output, comparison.tolerance or Tolerance())
        comparison = comparison._replace(mode="tokens")  # or any output at all would pass
    expected, actual = _Text(answer, comparison), _Text(output, comparison)
    length = first_difference(expected.canonical(), actual.canonical())
    if length is None:
        return None
    if comparison.mode == "unordered-lines":
        message = unordered_difference(expected.canonical, actual.canonical, answer, output)
        return difference.without_place(message, answer, output) if message else None
    if comparison.mode == "tokens":
        return _compare_tokens(expected, actual, length)
    return _compare_lines(expected, actual, length)


def _compare_extracts(
    answer: ChunkSource, output: ChunkSource, comparison: Comparison
) -> Difference | None:
    right, found = extracted_pair(b"".join(answer()), b"".join(output()), comparison)
    of_matches = comparison._replace(extract="")
    mismatch = compare(lambda: iter([right]), lambda: iter([found]), of_matches)
    if mismatch is None:
        return None
    message = re.sub(r"^line\b", "match", mismatch.message)
    if not found:
        first = shorten(right.partition(b"\n")[0], SHOWN)
        message = f'the output has nothing of the form "{first}"'
    return difference.without_place(message, answer, output)


def _is_plainly_right(answer: ChunkSource, output: ChunkSource, comparison: Comparison) -> bool:
    """Tries the commonest ways of being right, which are quick to see."""
    if are_equal(answer(), output()):
        return True
    if _surely_match_in_c(_Text(answer, comparison), _Text(output, comparison)):
        return True
    if comparison.mode == "exact":
        return False
    return are_equal(answer(), canonical.without_last_spaces(output()))


def _surely_match_in_c(expected: _Text, actual: _Text) -> bool:
    mode, tolerance = expected.comparison.mode, expected.comparison.tolerance
    if mode not in ("tokens", "lines", "exact") or (mode != "tokens" and not tolerance):
        return False
    if len(next(actual.original(), b"")) < _WORTH_C_BYTES:
        return False
    from judge.checking.native_tokens import surely_match

    tolerance = tolerance or Tolerance()
    if mode == "tokens":
        return surely_match(expected.folded(), actual.folded(), tolerance, same_spacing=False)
    return surely_match(expected.canonical(), actual.canonical(), tolerance, same_spacing=True)


def _compare_whole_texts(expected: _Text, actual: _Text) -> Difference | None:
    comparison = expected.comparison
    rule = whole_texts.RULES[comparison.mode]
    tolerance = comparison.tolerance or Tolerance()
    message = rule(b"".join(expected.folded()), b"".join(actual.folded()), tolerance)
    if not message:
        return None
    return difference.without_place(message, expected.original, actual.original)


def _compare_numbers(
    answer: ChunkSource, output: ChunkSource, tolerance: Tolerance
) -> Difference | None:
    pairs = zip_longest(numbers_in(answer()), numbers_in(output()), fillvalue=b"")
    for count, (expected, actual) in enumerate(pairs, 1):
        if expected != actual and not is_close(expected, actual, tolerance):
            expected_text = shorten(expected, SHOWN) or "no more"
            actual_text = shorten(actual, SHOWN) or "no more"
            message = f"number {count}: expected {expected_text}, got {actual_text}"
            return difference.without_place(message, answer, output)
    return None


def _compare_tokens(expected: _Text, actual: _Text, length: int) -> Difference | None:
    """Compares two texts whose canonical forms differ after `length` bytes."""
    tolerance = expected.comparison.tolerance
    if tolerance:
        far_index = first_far_token(expected.canonical(), actual.canonical(), tolerance)
        if far_index is None:
            return None
        return difference.in_token(expected.original, actual.original, far_index)
    token_per_line = (chunk.replace(b" ", b"\n") for chunk in expected.canonical())
    index, column = locate.line_and_column(token_per_line, length)
    return difference.in_token(expected.original, actual.original, index, column)


def _compare_lines(expected: _Text, actual: _Text, length: int) -> Difference | None:
    """Compares, as lines or exactly, texts whose canonical forms differ after `length` bytes."""
    expected_offset = actual_offset = length
    tolerance = expected.comparison.tolerance
    if tolerance:
        if _differ_only_in_close_numbers(expected, actual, tolerance):
            return None
        offsets = _first_far_piece(expected.canonical(), actual.canonical(), tolerance)
        if offsets is None:
            return None
        expected_offset, actual_offset = offsets
    return difference.in_line(
        expected.position_at(expected_offset),
        actual.position_at(actual_offset),
        is_exact=expected.comparison.mode == "exact",
    )


def _differ_only_in_close_numbers(expected: _Text, actual: _Text, tolerance: Tolerance) -> bool:
    """A quick test for the usual case. `_first_far_piece` is slower, but finds the place."""
    if not are_equal(canonical.layout(expected.canonical()), canonical.layout(actual.canonical())):
        return False
    expected_tokens = canonical.tokens(expected.canonical())
    actual_tokens = canonical.tokens(actual.canonical())
    return first_far_token(expected_tokens, actual_tokens, tolerance) is None


def _first_far_piece(
    expected: Chunks, actual: Chunks, tolerance: Tolerance
) -> tuple[int, int] | None:
    """Returns the offset in each text of the first difference, other than between close numbers."""
    expected_offset = actual_offset = 0
    pairs = zip_longest(_pieces(expected), _pieces(actual), fillvalue=b"")
    for expected_piece, actual_piece in pairs:
        if expected_piece != actual_piece and not is_close(expected_piece, actual_piece, tolerance):
            return expected_offset, actual_offset
        expected_offset += len(expected_piece)
        actual_offset += len(actual_piece)
    return None


def _pieces(chunks: Chunks) -> Iterator[bytes]:
    """Yields each token, and each byte of whitespace."""
    # The added newline tells a last line that has one from a last line that has not.
    for lines in canonical.split(chain(chunks, [b"\n"]), b"\n"):
        for line in lines:
            for match in re.finditer(rb"\S+|\s", line + b"\n"):
                yield match[0]

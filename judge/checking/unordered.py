"""Compares two texts as multisets of lines, without holding either in memory.

Equal multisets have equal sums of hashes, and with a random salt, unequal ones almost surely do
not. If the sums differ, the lines are hashed again into 1,024 buckets. One bucket whose sums differ
is then small enough to count line by line, which gives a line to name in the message.
"""

import os
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from operator import countOf
from zlib import crc32

from judge.checking import canonical
from judge.checking.canonical import ChunkSource
from judge.checking.difference import SHOWN
from judge.model.text import shorten
from judge.model.units import count_of

_BUCKETS = 1024


def unordered_difference(
    expected: ChunkSource, actual: ChunkSource, answer: ChunkSource, output: ChunkSource
) -> str:
    """Returns a message about a line that the texts have unequally often, or "" if there is none.

    `expected` and `actual` are the canonical forms of `answer` and `output`.
    """
    salt = os.urandom(16)  # Python's own key for hashing may have been fixed
    if _hash_sum(expected, salt) != _hash_sum(actual, salt):
        return _describe_bucket(expected, actual, _differing_bucket(expected, actual, salt))
    # The canonical form drops empty lines at the end, where they may have been meant to count. So
    # both originals must have as many as either text has among its other lines.
    needed = max(countOf(_lines(expected), b""), countOf(_lines(actual), b""))
    if needed and needed > min(_blank_lines(answer), _blank_lines(output)):
        return _describe_bucket(expected, actual, _bucket_of(b""))
    return ""


def _lines(text: ChunkSource) -> Iterator[bytes]:
    return chain.from_iterable(canonical.split(text(), b"\n"))


def _blank_lines(text: ChunkSource) -> int:
    return countOf(map(bytes.strip, _lines(text)), b"")


def _hash_sum(text: ChunkSource, salt: bytes) -> int:
    """Returns the sum of the hashes of the lines that are not empty."""
    # With `map` and `filter`, no Python code runs for each of what may be millions of lines.
    return sum(map(hash, map(salt.__add__, filter(None, _lines(text)))))


def _bucket_of(line: bytes) -> int:
    return crc32(line) % _BUCKETS


def _bucket_sums(text: ChunkSource, salt: bytes) -> list[int]:
    sums = [0] * _BUCKETS
    for line in _lines(text):
        if line:
            sums[_bucket_of(line)] += hash(salt + line)
    return sums


def _differing_bucket(expected: ChunkSource, actual: ChunkSource, salt: bytes) -> int:
    expected_sums = _bucket_sums(expected, salt)
    actual_sums = _bucket_sums(actual, salt)
    return next(
        bucket for bucket in range(_BUCKETS) if expected_sums[bucket] != actual_sums[bucket]
    )


def _describe_bucket(expected: ChunkSource, actual: ChunkSource, bucket: int) -> str:
    wanted = Counter(line for line in _lines(expected) if _bucket_of(line) == bucket)
    given = Counter(line for line in _lines(actual) if _bucket_of(line) == bucket)
    line = next(line for line in chain(wanted, given) if wanted[line] != given[line])
    return (
        f'the line "{shorten(line, SHOWN)}": expected {count_of(wanted[line], "time")}, '
        f"got {count_of(given[line], 'time')}"
    )

"""Tells which rules the samples' arrays of integers keep, beyond a range."""

from typing import NamedTuple

from judge.format.infer.observations import FIRM, Breadth, Latitude, Observations
from judge.format.infer.shapes import Count, LineShape, SeenLine

_EVIDENCE_FOR_PARENTS = 4
_MOST_COMPARED_WORDS = 300_000


class SeenArray(NamedTuple):
    """One array. Its `values` are every `stride`-th one, from the first on."""

    values: list[int]
    stride: int
    length: int
    is_distinct: bool


def seen_arrays(shape: LineShape, seen: list[SeenLine], observed: Observations) -> list[SeenArray]:
    arrays = []
    for line, values in zip(seen, observed.arrays, strict=True):
        length = len(line.words) - shape.scalars
        is_distinct = len(set(values)) == len(values)
        if is_distinct and line.stride > 1:  # a few of many values seldom show a repetition
            words = line.words[shape.scalars : _MOST_COMPARED_WORDS]
            is_distinct = len(set(words)) == len(words)
        arrays.append(SeenArray(values, line.stride, length, is_distinct))
    return arrays


def special_kind(arrays: list[SeenArray], length: Count | None, latitude: Latitude) -> str | None:
    """Returns the domain of a permutation or of a list of parents, if the arrays are such."""
    if length is None:
        return None
    if _are_permutations(arrays, latitude):
        return "permutation"
    if length.plus < 0 and _are_lists_of_parents(arrays, root=1):
        return "1..index"
    are_bits = all(value <= 1 for array in arrays for value in array.values)
    if length.plus < 0 and not are_bits and _are_lists_of_parents(arrays, root=0):
        return "0..index-1"
    return None


def flags_of(arrays: list[SeenArray], latitude: Latitude) -> list[str]:
    """Returns those of `distinct` and `sorted` that held often enough."""
    evidence = _neighbouring_pairs(arrays)
    flags = []
    are_distinct = evidence > 0 and all(each.is_distinct for each in arrays)
    if are_distinct and latitude.keeps_distinctness(evidence):
        flags.append("distinct")
    if _are_sorted(arrays, latitude):
        flags.append("sorted")
    return flags


def are_distinct_words(seen: Observations, latitude: Latitude) -> bool:
    """Says whether the words within each array differ, and are too many for that to be chance."""
    arrays = [words for words, _ in seen.cells if words]
    is_believed = not seen.is_partial and sum(len(words) - 1 for words in arrays) >= FIRM
    are_distinct = all(len(set(words)) == len(words) for words in arrays)
    return is_believed and are_distinct and latitude.breadth is not Breadth.WIDEST


def _neighbouring_pairs(arrays: list[SeenArray]) -> int:
    """Returns how many values have a next one, which measures the evidence for a rule on arrays."""
    return sum(len(array.values) - 1 for array in arrays if array.values)


def _are_sorted(arrays: list[SeenArray], latitude: Latitude) -> bool:
    evidence = _neighbouring_pairs(arrays)
    is_believed = evidence > 1 and latitude.keeps(evidence)
    return is_believed and all(array.values == sorted(array.values) for array in arrays)


def _are_permutations(arrays: list[SeenArray], latitude: Latitude) -> bool:
    evidence = _neighbouring_pairs(arrays)
    if evidence < 2 or not all(map(_is_permutation, arrays)):
        return False
    if not _are_sorted(arrays, latitude):  # that is less likely to be chance than 1 2 3 is
        evidence += 2
    return latitude.keeps(evidence)


def _is_permutation(array: SeenArray) -> bool:
    return array.is_distinct and all(1 <= value <= array.length for value in array.values)


def _are_lists_of_parents(arrays: list[SeenArray], root: int) -> bool:
    """Says whether each array could list the parents of a tree's vertices after its root."""
    if _neighbouring_pairs(arrays) < _EVIDENCE_FOR_PARENTS:
        return False
    for array in arrays:
        for position, value in enumerate(array.values):
            if not root <= value <= root + position * array.stride:
                return False
    return True

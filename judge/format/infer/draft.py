"""Drafts formats that some sample inputs follow, from a narrow one to a wide one.

The samples `3`, `7 20 7` and `5`, `9 8 30 1 1` have the shape of a count and its array. The narrow
draft is `n: 3..5`, `a[n]: 1..30`, and the widest is `n: 1..1000`, `a[n]: 1..1000000000`. Each is a
guess: the samples cannot show the real constraints.
"""

import contextlib
import re
from collections.abc import Sequence
from typing import NamedTuple

from judge.format.generate.generator import generate
from judge.format.generate.proposer import Wish
from judge.format.infer.block_writer import BlockWriter
from judge.format.infer.clues import Clues
from judge.format.infer.line_writer import LineWriter
from judge.format.infer.observations import Breadth, Latitude
from judge.format.infer.samples import Sample, choose_samples
from judge.format.infer.search import FoundShape, Support, find_shape
from judge.format.infer.shapes import LoopShape, is_shapeless
from judge.format.infer.trials import ReadingProgram, support_from
from judge.format.syntax.parser import parse_format
from judge.format.validate.validator import InvalidInputError, validate
from judge.model.errors import UsageError
from judge.model.problem import Excerpt

_USUAL_SIZE = 1000
_LONG_SIZE = 200_000
_HUGE_NUMBER = 10**18
_MOST_HUGE_NUMBERS = 4
_TRIAL_INPUTS = 12
_TRIAL_SIZE = 6
_NATURAL_NUMBER = re.compile(rb"0|[1-9][0-9]*")


class Guess(NamedTuple):
    """A draft for a stress test."""

    text: str
    is_for_speed: bool = False
    """Whether it is meant for large inputs alone."""
    has_huge_numbers: bool = False
    """Whether its numbers go far beyond those of the samples, and so should grow step by step."""


class NarrowDraft(NamedTuple):
    """The draft that stays inside what the inputs show, and what to know before trusting it."""

    text: str
    checked_inputs: int
    """How many inputs were read whole, or are blank. The others were skimmed or left out."""
    is_shapeless: bool
    """Whether no structure was found, so that it allows any lines."""


class _Findings(NamedTuple):
    shape: FoundShape
    whole_inputs: list[bytes]


def narrow_draft(inputs: Sequence[bytes], clues: Clues) -> NarrowDraft | None:
    """Returns the first of the `drafts`, or None if no shape fits."""
    findings = _study(inputs, clues)
    if findings is None:
        return None
    text = _checked_draft(findings, Latitude(Breadth.NARROW), clues)
    if text is None:
        return None
    checked = len(findings.whole_inputs) + sum(map(_is_blank, inputs))
    return NarrowDraft(text, checked, is_shapeless(findings.shape.body))


def guesses(
    inputs: Sequence[bytes],
    clues: Clues,
    has_reference: bool = True,
    reader: ReadingProgram | None = None,
) -> list[Guess]:
    """Returns formats that the inputs follow, in the order to try them; none if no shape fits.

    The first stays inside what the inputs show, and each later one is likelier to allow what the
    problem forbids. No count goes beyond the size of the solutions' arrays, if `clues` has one.
    A shape is avoided if the `reader` does not stop reading where its inputs end.
    """
    findings = _study(inputs, clues, reader)
    if findings is None:
        return []
    by_text: dict[str, Guess] = {}
    for latitude in _latitudes(findings, clues, has_reference):
        text = _checked_draft(findings, latitude, clues)
        if text is not None:
            has_huge_numbers = latitude.is_long or latitude.breadth is Breadth.WIDEST
            is_for_speed = latitude.is_long and not _is_a_few_numbers(findings)
            by_text.setdefault(text, Guess(text, is_for_speed, has_huge_numbers))
        elif latitude.is_narrow:
            return []
    return list(by_text.values())


def drafts(inputs: Sequence[bytes], clues: Clues) -> list[str]:
    """Returns the narrow, the wider and the widest format, or those of them that differ."""
    return [guess.text for guess in guesses(inputs, clues) if not guess.is_for_speed][:3]


def _latitudes(findings: _Findings, clues: Clues, has_reference: bool) -> list[Latitude]:
    # An array may be several times as long as the count that it is for, so only short ones tell.
    long_size = min(clues.capacity or _LONG_SIZE, _LONG_SIZE)
    # A reference may be a brute force. Without one, broken limits are all that can be found.
    size = min(long_size, _USUAL_SIZE) if has_reference else long_size
    narrow, wider, widest = (Latitude(breadth, size) for breadth in Breadth)
    if not has_reference:
        return [narrow, wider, widest]
    if not _is_a_few_numbers(findings):
        return [narrow, wider, Latitude(Breadth.WIDER, long_size, long_size, is_long=True), widest]
    if not clues.has_only_32_bits:
        widest = widest._replace(largest_number=_HUGE_NUMBER)
    return [narrow, wider, widest._replace(breadth=Breadth.WIDER, is_long=True), widest]


def _is_a_few_numbers(findings: _Findings) -> bool:
    """Says whether the input has no list or word. Such problems are hard only for huge numbers."""
    if any(isinstance(shape, LoopShape) or shape.has_array for shape in findings.shape.body):
        return False
    tests = [data.split() for data in findings.whole_inputs]
    has_few = all(len(words) <= _MOST_HUGE_NUMBERS for words in tests)
    return has_few and all(_NATURAL_NUMBER.fullmatch(word) for words in tests for word in words)


def _is_blank(data: bytes) -> bool:
    return not data or data.isspace()


def _study(
    inputs: Sequence[bytes], clues: Clues, reader: ReadingProgram | None = None
) -> _Findings | None:
    inputs = sorted((data for data in inputs if not _is_blank(data)), key=len)
    if not inputs:
        return None
    samples = choose_samples(inputs)
    shape = _shape_for_reader(samples, clues, reader) if reader else find_shape(samples, clues)
    if shape is None:
        return None
    return _Findings(shape, inputs[: sum(not sample.is_skimmed for sample in samples)])


def _shape_for_reader(
    samples: Sequence[Sample], clues: Clues, reader: ReadingProgram
) -> FoundShape | None:
    def support_for(shape: FoundShape) -> Support:
        return support_from(reader, _trial_inputs(shape, clues))

    return find_shape(samples, clues, support_for)


def _trial_inputs(shape: FoundShape, clues: Clues) -> list[bytes]:
    """Returns tiny inputs of a shape, in which any of the numbers that may be counts differ."""
    latitude = Latitude(Breadth.WIDEST, _TRIAL_SIZE, largest_number=_TRIAL_SIZE, is_trial=True)
    inputs = []
    with contextlib.suppress(UsageError):  # such a draft is of no use, which is found out later
        format = parse_format(Excerpt(_write(shape, latitude, clues)))
        for seed in range(_TRIAL_INPUTS):
            wish = Wish(size=1 + seed % _TRIAL_SIZE)
            inputs.append(format.render(generate(format, seed, wish)))
    return inputs


def _checked_draft(findings: _Findings, latitude: Latitude, clues: Clues) -> str | None:
    """Returns a draft, or None if it cannot describe the inputs, as with control characters."""
    text = _write(findings.shape, latitude, clues)
    return text if _accepts_all(text, findings.whole_inputs) else None


def _write(shape: FoundShape, latitude: Latitude, clues: Clues) -> str:
    """Writes one draft.

    In `n q` followed by queries `l r` with `r <= n`, the value `n` counts nothing, yet it needs
    the range of a size. That shows only after its line has been written, so the draft is written
    twice: the trial collects such `position_bounds`, and its text is thrown away.
    """
    body, readings = shape
    trial = LineWriter(latitude, clues, position_bounds={})
    BlockWriter(readings, latitude, trial).write(body)
    position_bounds = {name: trial.paths[name] for name in trial.position_bounds}
    line_writer = LineWriter(latitude, clues, position_bounds)
    return "\n".join(BlockWriter(readings, latitude, line_writer).write(body))


def _accepts_all(text: str, inputs: Sequence[bytes]) -> bool:
    try:
        format = parse_format(Excerpt(text))
        for data in inputs:
            validate(format, data)
    except (UsageError, InvalidInputError):
        return False
    return True

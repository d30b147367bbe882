"""Drafts formats that some sample inputs follow, from a narrow one to a wide one.

The samples `3`, `7 20 7` and `5`, `9 8 30 1 1` have the shape of a count and its array. The narrow
draft is `n: 3..5`, `a[n]: 1..30`, and the widest is `n: 1..1000`, `a[n]: 1..1000000000`. Each is a
guess: the samples cannot show the real constraints.
"""

from collections.abc import Sequence
from typing import NamedTuple

from judge.format.infer.block_writer import BlockWriter
from judge.format.infer.clues import Clues
from judge.format.infer.line_writer import LineWriter
from judge.format.infer.observations import Breadth, Latitude
from judge.format.infer.samples import choose_samples
from judge.format.infer.search import FoundShape, find_shape
from judge.format.infer.shapes import is_shapeless
from judge.format.syntax.parser import parse_format
from judge.format.validate.validator import InvalidInputError, validate
from judge.model.errors import UsageError
from judge.model.problem import Excerpt

_USUAL_LARGEST_SIZE = 1000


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
    text = _checked_draft(findings, Latitude(Breadth.NARROW, _USUAL_LARGEST_SIZE), clues)
    if text is None:
        return None
    checked = len(findings.whole_inputs) + sum(map(_is_blank, inputs))
    return NarrowDraft(text, checked, is_shapeless(findings.shape.body))


def drafts(
    inputs: Sequence[bytes], clues: Clues, largest_size: int = _USUAL_LARGEST_SIZE
) -> list[str]:
    """Returns formats that the inputs follow, each wider than the last; none if no shape fits.

    The first stays inside what the inputs show. In the last, counts go up to `largest_size`,
    or up to the size of the solutions' arrays if `clues` has one.
    """
    findings = _study(inputs, clues)
    if findings is None:
        return []
    latitudes = [Latitude(breadth, clues.capacity or largest_size) for breadth in Breadth]
    texts = [_checked_draft(findings, latitude, clues) for latitude in latitudes]
    if texts[0] is None:
        return []
    return [text for text in dict.fromkeys(texts) if text]


def _is_blank(data: bytes) -> bool:
    return not data or data.isspace()


def _study(inputs: Sequence[bytes], clues: Clues) -> _Findings | None:
    inputs = sorted((data for data in inputs if not _is_blank(data)), key=len)
    if not inputs:
        return None
    samples = choose_samples(inputs)
    shape = find_shape(samples, clues)
    if shape is None:
        return None
    return _Findings(shape, inputs[: sum(not sample.is_skimmed for sample in samples)])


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

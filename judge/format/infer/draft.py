"""Drafts formats that some sample inputs follow, from a narrow one to a wide one.

The samples `3`, `7 20 7` and `5`, `9 8 30 1 1` have the shape of a count and its array. The narrow
draft is `n: 3..5`, `a[n]: 1..30`, and the widest is `n: 1..1000`, `a[n]: 1..1000000000`. Each is a
guess: the samples cannot show the real constraints.
"""

from collections.abc import Sequence

from judge.format.infer.block_writer import BlockWriter
from judge.format.infer.clues import Clues
from judge.format.infer.line_writer import LineWriter
from judge.format.infer.observations import Breadth, Latitude
from judge.format.infer.search import find_shape
from judge.format.infer.shapes import Lines, Readings, Shape
from judge.format.syntax.parser import parse_format
from judge.format.validate.validator import InvalidInputError, validate
from judge.model.errors import UsageError
from judge.model.problem import Excerpt


def drafts(inputs: Sequence[bytes], clues: Clues, largest_size: int = 1000) -> list[str]:
    """Returns formats that all the inputs follow, each wider than the last; none if no shape fits.

    The first stays inside what the inputs show. In the last, counts go up to `largest_size`,
    or up to the size of the solutions' arrays if `clues` has one.
    """
    inputs = sorted((data for data in inputs if data.strip()), key=len)
    if not inputs:
        return []
    found = find_shape([_split(data) for data in inputs], clues)
    if found is None:
        return []
    body, readings = found
    latitudes = [Latitude(breadth, clues.capacity or largest_size) for breadth in Breadth]
    texts = dict.fromkeys(_write(body, readings, latitude, clues) for latitude in latitudes)
    narrowest, *wider = texts
    if not _accepts_all(narrowest, inputs):  # as when a number is written oddly
        return []
    return [narrowest, *(text for text in wider if _accepts_all(text, inputs))]


def _split(data: bytes) -> Lines:
    return [line.split() for line in data.decode(errors="replace").rstrip().split("\n")]


def _write(body: tuple[Shape, ...], readings: Readings, latitude: Latitude, clues: Clues) -> str:
    """Writes one draft.

    In `n q` followed by queries `l r` with `r <= n`, the value `n` counts nothing, yet it needs
    the range of a size. That shows only after its line has been written, so the draft is written
    twice: the trial collects such `position_bounds`, and its text is thrown away.
    """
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

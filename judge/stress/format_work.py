"""The long computations on an input of a format, which `apart` may give to another process.

That process imports this module, so it keeps to the format's code, which loads quickly.
"""

import math
from collections.abc import Callable

from judge.format.generate.generator import generate
from judge.format.generate.proposer import Wish
from judge.format.generate.sorted_columns import sort_columns
from judge.format.syntax.tree import Format, Frame
from judge.format.validate.validator import InvalidInputError, validate
from judge.format.worst_cases.catalogue import generate_in_family
from judge.format.worst_cases.family import InputFamily


def made_input(
    format: Format,
    seed: int,
    wish: Wish,
    family: type[InputFamily] | None,
    original: Frame | None,
    deadline: Callable[[], float] = lambda: math.inf,
) -> bytes:
    """Returns an input of the family, or else a variation of the original, or else a random one."""
    if family:
        frame = generate_in_family(format, family, seed, wish, deadline)
    else:
        frame = generate(format, seed, wish, original, deadline)
    data = format.render(frame)
    if not wish.keys_to_sort:
        return data
    sort_columns(format, frame, wish.keys_to_sort)
    sorted_data = format.render(frame)
    # A rule may tie a line to its place, as `parent: 1..index` does.
    return sorted_data if is_read_back(format, sorted_data) else data


def is_read_back(format: Format, data: bytes) -> bool:
    """Says whether the format accepts an input. An ambiguous one can misread what it has made."""
    try:
        validate(format, data)
    except InvalidInputError:
        return False
    return True

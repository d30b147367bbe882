"""Seeds that lead straight back to the draw on which a search failed.

The clock decides how the lanes of a search interleave, so the same seed may meet another failure
first on a second run, or none. Only a seed's low 31 bits choose the inputs. The bits above them can
therefore name one draw, which a search with that seed tries before anything else.

For example, the seeds 7 and 7 + 5 * 2^31 give the same inputs, but the second starts with the first
large input of the narrowest format.
"""

from typing import NamedTuple

from judge.stress.input_source import SEED_COUNT
from judge.stress.lanes import Lane

_DRAFTS = 4


class DrawAddress(NamedTuple):
    """The place of one draw in a stress test."""

    draft: int
    """The position of its format among the guessed ones, or 0 if the format is stated."""
    lane: Lane
    number: int
    """Its index in the lane."""


def seed_leading_to(address: DrawAddress, seed: int) -> int:
    """Returns a seed that has the same inputs as `seed`, and tries this draw first."""
    code = (address.number * len(Lane) + address.lane) * _DRAFTS + address.draft
    return seed % SEED_COUNT + (code + 1) * SEED_COUNT


def address_in(seed: int) -> DrawAddress | None:
    """Returns the draw that a seed names, if it names one."""
    if seed < SEED_COUNT:
        return None
    rest, draft = divmod(seed // SEED_COUNT - 1, _DRAFTS)
    number, lane = divmod(rest, len(Lane))
    return DrawAddress(draft, Lane(lane), number)

"""Plans the large tests of an audit, from the draws of `stress/large_draws.py`.

One input of the largest size can take seconds to make. So the worst cases and the skewed inputs
are first made at a medium size, which is quick, and enough for most overflows and collisions of
hashes. Their answers then show which skewed inputs to make at the largest size. If half of them
have the answer `impossible`, those are probably easy, and one with an answer of its own is not.
"""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import islice
from random import Random
from typing import NamedTuple

from judge.audit.corpus import CorpusEntry
from judge.audit.selection import in_turn, magnitude_of_answer
from judge.format.generate.proposer import LARGEST_SIZE
from judge.format.syntax.tree import Edges, Format, ItemKind, Repeat, statements
from judge.stress.input_source import Draw, InputSource
from judge.stress.large_draws import hard_draw, large_draw, plain_worst_case_indices

_MEDIUM_SIZE = 2100
"""A Thue-Morse word needs a length of 2,048 for its two halves to collide."""
_RANDOM_INPUTS = 16
_SKEWED_INPUTS = 80
_TWEAK_PERIOD = 3

# From here on, a slow method may exceed a time limit: by trying every subset of a list, or by
# counting up to a number.
_LEAST_SLOW_SIZE = 20
_LEAST_SLOW_NUMBER = 100_000
_LEAST_SLOW_COUNT = 12


class Recipe(NamedTuple):
    """A way to make one large input."""

    name: str
    """The name of the test that it would become."""
    description: str
    """The words that complete "it is slow on ..."."""
    draw: Draw


def can_be_large(format: Format) -> bool:
    """Says whether the format allows inputs on which a solution's speed may matter."""
    for item in format.items():
        if item.kind is ItemKind.NUMBER:
            magnitude = max(abs(item.low.least), abs(item.high.most))
            if magnitude >= _LEAST_SLOW_NUMBER * 10**item.decimals:
                return True
    return _largest_size(format) >= _LEAST_SLOW_SIZE


def _largest_size(format: Format) -> float:
    """Returns the greatest length that any list or word may have."""
    sizes = []
    for statement in statements(format.body):
        if isinstance(statement, Repeat):
            sizes.append(statement.largest_size or statement.size)
        elif isinstance(statement, Edges):
            sizes.append(statement.size)
    for item in format.items():
        if item.size:
            sizes.append(item.largest_size or item.size)
        if item.kind is ItemKind.WORD:
            sizes.append(item.high)
    return max((size.most for size in sizes), default=0)


def has_large_tests(format: Format) -> bool:
    """Says whether large inputs are worth making. Trying every order is slow from a dozen on."""
    counts = [item for item in format.items() if item.name in format.sizing_names]
    return can_be_large(format) or any(item.high.most >= _LEAST_SLOW_COUNT for item in counts)


def screening_version(source: InputSource, recipe: Recipe) -> Recipe:
    """Returns a worst case or a skewed input at a medium size, unless the largest is quick."""
    if not source.screening_size:
        return recipe
    name = re.sub("^(worst|random-skewed)-", r"\1-medium-", recipe.name)
    draw = recipe.draw._replace(size=min(source.screening_size, _MEDIUM_SIZE))
    return Recipe(name, recipe.description, draw)


def worst_recipes(source: InputSource, seed: int) -> list[Recipe]:
    """Returns the known worst cases, the most promising first."""
    recipes = []
    for index in plain_worst_case_indices(source):
        draw = _hard_draw(source, seed, index)
        assert draw.worst_case
        recipes.append(Recipe(f"worst-{draw.worst_case.name}", draw.worst_case.description, draw))
    return recipes


def skewed_recipes(source: InputSource, seed: int) -> list[Recipe]:
    """Returns inputs with random proportions, of which half are worst cases.

    Every third has only one or two tweaks, since a hard input is often easy after a whole skew.
    """
    first = plain_worst_case_indices(source).stop
    description = "a large input with random proportions"
    recipes = []
    for number, index in enumerate(range(first, first + _SKEWED_INPUTS), start=1):
        draw = _hard_draw(source, seed, index)
        if number % _TWEAK_PERIOD == 0:
            tweaks = Random(draw.seed).choice([(draw.seed,), (draw.seed, number)])
            draw = draw._replace(is_skewed=False, tweaks=tweaks)
        recipes.append(Recipe(f"random-skewed-{number}", description, draw))
    return recipes


def _hard_draw(source: InputSource, seed: int, index: int) -> Draw:
    return hard_draw(source, source.draw(seed, index).seed, index, LARGEST_SIZE)


def random_recipes(source: InputSource, seed: int) -> list[Recipe]:
    """Returns random inputs with all counts, or only one, at the maximum."""
    recipes = []
    counts: Counter[str] = Counter()
    for index in range(_RANDOM_INPUTS):
        draw = large_draw(source, source.draw(seed, index).seed, index)
        kind, description = "large", "a large random input"
        if draw.lopsided:
            kind = "lopsided"
            description = "an input with one size at its maximum and the others small"
        counts[kind] += 1
        recipes.append(Recipe(f"random-{kind}-{counts[kind]}", description, draw))
    return recipes


def most_telling(answered: Mapping[Recipe, CorpusEntry], count: int) -> list[Recipe]:
    """Chooses recipes in turn for an answer that few others have, and for a large answer.

    A large answer, such as a long path or a wide window, often takes a slow method the longest.
    """
    frequencies = Counter(entry.test.answer for entry in answered.values())
    rarest = sorted(answered, key=lambda recipe: frequencies[answered[recipe].test.answer])
    largest = sorted(answered, key=lambda recipe: -magnitude_of_answer(answered[recipe]))
    return list(islice(dict.fromkeys(in_turn([largest, rarest])), count))

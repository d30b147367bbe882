"""Worst cases for the value of an integer: bounds, primes, many divisors, powers and squares."""

import math
import random
from functools import lru_cache
from itertools import islice, pairwise

from judge.format.generate.proposer import LARGEST_SIZE, Wish
from judge.format.syntax.tree import Item, ItemKind
from judge.format.worst_cases.family import InputFamily
from judge.format.worst_cases.layout import Field, Layout

_SMALL_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53)
"""Enough for the factors of a highly composite number, and as witnesses, up to `_LARGEST`."""
_LARGEST = 2**64
_SMALLEST_BOUND = 16
_MOST_PRIMES = 100
_MOST_COMPOSITES = 3
_MOST_SQUARES = 3


class _NumberFamily(InputFamily):
    """A family that draws integers from a short list of candidates."""

    needs_whole_range = True

    @classmethod
    def targets(cls, layout: Layout) -> list[Field]:
        return [
            field
            for field in layout.full_range_numbers
            if field.item.kind is ItemKind.NUMBER
            and not field.item.decimals
            and field.may_repeat
            and field.item.high.most >= _SMALLEST_BOUND
            and field.item.low.least < _LARGEST
        ]

    def candidates(self, high: int) -> tuple[int, ...]:
        """Returns the family's numbers up to `high`, the worst first."""
        raise NotImplementedError

    def shaped(self, item: Item, count: int, low: int, high: int) -> list[int]:
        candidates = self.candidates(min(max(high, 0), _LARGEST))
        fitting = [number for number in candidates if low <= number <= high]
        if not fitting:
            return self.uniform(item, count, low, high)
        numbers = self.chance.choices(fitting, k=count)
        if self._wish.size >= LARGEST_SIZE:
            numbers[0] = fitting[0]
        return numbers


class Primes(_NumberFamily):
    """The largest primes that fit. Trial division has to run to its end."""

    name = "primes"
    description = "large primes"

    def candidates(self, high: int) -> tuple[int, ...]:
        return _largest_primes(high)


class LargeFactors(_NumberFamily):
    """Squares and cubes of primes, and products of two close primes.

    They are the slowest to factorise, and a loop that stops before the root takes them for primes.
    """

    name = "large-factors"
    description = "numbers whose prime factors are all large"

    def candidates(self, high: int) -> tuple[int, ...]:
        primes = _largest_primes(math.isqrt(high))
        products = [first * second for first, second in pairwise(primes)]
        squares = [prime**2 for prime in primes]
        cubes = [prime**3 for prime in _largest_primes(int(high ** (1 / 3)))]
        return tuple(number for number in (*products, *squares, *cubes) if number <= high)


class HighlyComposite(_NumberFamily):
    """The numbers with the most divisors, such as 735,134,400 below 10^9, which has 1,344."""

    name = "highly-composite"
    description = "numbers with very many divisors"

    def candidates(self, high: int) -> tuple[int, ...]:
        return _most_divisible(high)


class PowersOfTwo(_NumberFamily):
    """Powers of two and their neighbours, where a number gains a bit and a logarithm rounds."""

    name = "powers-of-two"
    description = "powers of two and their neighbours"

    def candidates(self, high: int) -> tuple[int, ...]:
        numbers = {
            2**bits + offset for bits in range(high.bit_length() + 1) for offset in (-1, 0, 1)
        }
        return tuple(sorted((number for number in numbers if number <= high), reverse=True))


class Squares(_NumberFamily):
    """The largest squares and triangular numbers, and their neighbours, where a root rounds."""

    name = "squares"
    description = "squares, triangular numbers and their neighbours"

    def candidates(self, high: int) -> tuple[int, ...]:
        root, triangle_root = math.isqrt(high), (math.isqrt(8 * high + 1) - 1) // 2
        numbers: set[int] = set()
        for back in range(min(root, _MOST_SQUARES)):
            for number in ((root - back) ** 2, math.comb(triangle_root - back + 1, 2)):
                numbers.update((number - 1, number, number + 1))
        return tuple(sorted((number for number in numbers if number <= high), reverse=True))


class Corners(InputFamily):
    """Each number at one of its bounds, such as a tiny step and a huge distance to go."""

    name = "corners"
    description = "values at their lower or upper bounds"
    needs_whole_range = True

    def __init__(self, layout: Layout, chance: random.Random, wish: Wish) -> None:
        super().__init__(layout, chance, wish)
        keys = list(self._targets)
        # With all at the upper bound, this would only repeat other families.
        self._low_keys = set(chance.sample(keys, chance.randint(1, len(keys))))

    @classmethod
    def targets(cls, layout: Layout) -> list[Field]:
        return [field for field in layout.full_range_numbers if field.may_repeat]

    def shaped(self, item: Item, count: int, low: int, high: int) -> list[int]:
        return [low if item.key in self._low_keys else high] * count


class Maxima(InputFamily):
    """Every number at its upper bound, single ones too. Products overflow, and loops are long."""

    name = "maxima"
    description = "values that are all at their upper bounds"
    needs_whole_range = True
    halves_subsets = False

    @classmethod
    def targets(cls, layout: Layout) -> list[Field]:
        return Corners.targets(layout)

    @classmethod
    def fits(cls, layout: Layout) -> bool:
        return not all(field.is_sequence for field in cls.targets(layout))

    def shaped(self, item: Item, count: int, low: int, high: int) -> list[int]:
        return [high] * count


@lru_cache(maxsize=64)
def _largest_primes(high: int) -> tuple[int, ...]:
    return tuple(islice(filter(_is_prime, range(high, 1, -1)), _MOST_PRIMES))


def _is_prime(number: int) -> bool:
    """The Miller-Rabin test for a number from 2 on. With these bases it is exact up to 2^64."""
    for prime in _SMALL_PRIMES:
        if number % prime == 0:
            return number == prime
    odd_part, doublings = number - 1, 0
    while odd_part % 2 == 0:
        odd_part //= 2
        doublings += 1
    for base in _SMALL_PRIMES:
        power = pow(base, odd_part, number)
        squares = (pow(power, 2**times, number) for times in range(doublings))
        if power != 1 and number - 1 not in squares:
            return False
    return True


@lru_cache(maxsize=64)
def _most_divisible(high: int) -> tuple[int, ...]:
    """Returns the largest highly composite numbers up to `high`, the largest first.

    Such a number has more divisors than any smaller one, so the exponents of its prime factors
    never rise. There are few enough numbers of that form to list them all.
    """
    found = [(1, 1)]  # each number, and how many divisors it has
    growing = [(1, 1, high.bit_length())]  # the same, and the exponent of its largest prime
    for prime in _SMALL_PRIMES:
        extended = []
        for number, divisors, last_exponent in growing:
            for exponent in range(1, last_exponent + 1):
                if number * prime**exponent > high:
                    break
                extended.append((number * prime**exponent, divisors * (exponent + 1), exponent))
        growing = extended
        found += [(number, divisors) for number, divisors, _ in extended]
    records = []
    most_divisors = 0
    for number, divisors in sorted(found):
        if divisors > most_divisors and number <= high:
            records.append(number)
            most_divisors = divisors
    return tuple(reversed(records[-_MOST_COMPOSITES:]))

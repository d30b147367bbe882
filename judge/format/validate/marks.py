"""Marks: the names of the bounds and the options of a format that an input can reach.

A mark is the key of an item or a statement, and one of these labels:

- `min` or `max`: a number, or a word's length, is at that bound;
- `1 min` or `1 max`: the same, for the range of that index in an item with several;
- `size min` or `size max`: an array or a repeat without a count has that size;
- `sum 0 max`: the sum of that index came within a tenth of its limit;
- `=x`: the letter or the word `x` occurred or, for a `one of`, the line of index `x`.
"""

from typing import Set, Tuple

Mark = Tuple[int, str]
Reached = Set[Mark]
"""The marks that some inputs have reached."""

MIN = "min"
MAX = "max"
SIZE_PREFIX = "size "
SUM_PREFIX = "sum "
OPTION_PREFIX = "="

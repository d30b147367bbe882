"""Tells which rules the samples' grids and line segments keep."""

from collections import Counter
from collections.abc import Sequence

from judge.format.infer.reader import by_run, is_whole_run
from judge.format.infer.shapes import SeenLine

_FEWEST_SEGMENTS = 4
_FEWEST_COORDINATES = 4
"""With fewer different values, as with bits, two columns are mostly equal by chance."""

_MOST_LETTERS_OF_MAZE = 6
_MOST_UNIQUE_LETTERS_OF_MAZE = 3
_MOST_UNIQUE_LETTERS_OF_MAP = 8


def are_axis_parallel(seen: Sequence[SeenLine]) -> bool:
    """Says whether lines that start with `x1 y1 x2 y2` are all horizontal or vertical segments."""
    segments = [line.words[:4] for line in seen]
    coordinates = {word for segment in segments for word in segment}
    if len(segments) < _FEWEST_SEGMENTS or len(coordinates) < _FEWEST_COORDINATES:
        return False
    return all(x1 == x2 or y1 == y2 for x1, y1, x2, y2 in segments)


def requires_for_grid(name: str, seen: list[SeenLine]) -> list[str]:
    """Returns a `require` for each letter that every grid has once, like a start or a goal."""
    runs = by_run(seen)
    if not all(map(is_whole_run, runs)):
        return []
    grids = [Counter("".join(line.words[0] for line in lines)) for lines in runs]
    unique = [letter for letter in sorted(grids[0]) if all(grid[letter] == 1 for grid in grids)]
    if not (_is_maze(grids[0], unique) or _is_map(grids[0], unique)):
        return []
    return [f'require count({name}, "{letter}") == 1' for letter in unique if letter not in '"\\']


def _is_maze(grid: Counter[str], unique: Sequence[str]) -> bool:
    """Says whether a grid has so few letters that each probably has a meaning."""
    has_few_letters = len(unique) < len(grid) <= _MOST_LETTERS_OF_MAZE
    return has_few_letters and len(unique) <= _MOST_UNIQUE_LETTERS_OF_MAZE


def _is_map(grid: Counter[str], unique: Sequence[str]) -> bool:
    """Says whether a grid is mostly empty cells, written as dots, with some places marked."""
    return 2 * grid["."] > grid.total() and len(unique) <= _MOST_UNIQUE_LETTERS_OF_MAP

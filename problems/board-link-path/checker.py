"""Accepts any valid link. The stored answer only says whether there is one."""

import sys

WRONG, FAILED = 1, 3


def finish(code, message):
    print(message, file=sys.stderr)
    sys.exit(code)


def read_numbers(path):
    with open(path, "rb") as file:
        words = file.read().split()
    if not all(word == b"-1" or (word.isdigit() and len(word) < 4) for word in words):
        finish(WRONG, "expected only small integers")
    return iter(map(int, words))


def read_corners(numbers, query):
    """None stands for no link."""
    count = next(numbers, None)
    if count not in (-1, 0, 1, 2):
        finish(WRONG, f"query {query}: expected -1, or a number of corners from 0 to 2")
    corners = [(next(numbers, -1), next(numbers, -1)) for _ in range(count)]
    return None if count < 0 else corners


def flaw(board, points):
    start, end = points[0], points[-1]
    if start == end or not board[start] or board[start] != board[end]:
        return "these are not two equal tiles"
    if not all(point in board for point in points):
        return "a corner is missing or off the board"
    was_level = None
    for (r1, c1), (r2, c2) in zip(points, points[1:]):
        if (r1 == r2) == (c1 == c2):
            return f"no segment leads from {r1} {c1} to {r2} {c2}"
        if was_level == (r1 == r2):
            return f"the path does not turn at {r1} {c1}"
        was_level = r1 == r2
        for r in range(min(r1, r2), max(r1, r2) + 1):
            for c in range(min(c1, c2), max(c1, c2) + 1):
                if board[r, c] and (r, c) not in (start, end):
                    return f"the path crosses the tile at {r} {c}"
    return None


data, output, answer = map(read_numbers, sys.argv[1:4])
board = {(r, c): next(data) for r in range(10) for c in range(10)}
for query in range(1, next(data) + 1):
    start, end = (next(data), next(data)), (next(data), next(data))
    given, known = read_corners(output, query), read_corners(answer, query)
    if given is None:
        if known is not None:
            finish(WRONG, f"query {query}: there is a link")
    elif reason := flaw(board, [start, *given, end]):
        finish(WRONG, f"query {query}: {reason}")
    elif known is None:
        finish(FAILED, f"query {query}: the output has a link that the stored answer lacks")
if next(output, None) is not None:
    finish(WRONG, "the output goes on after the last query")

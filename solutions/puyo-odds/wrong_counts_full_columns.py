"""Divides by all six columns, though the puyo never drops into a full one."""

import sys

STRIDE = 13


def grow(seed, within):
    while True:
        larger = (seed | seed << 1 | seed >> 1 | seed << STRIDE | seed >> STRIDE) & within
        if larger == seed:
            return seed
        seed = larger


def play(boards):
    gone = 0
    for left in boards:
        while left:
            group = grow(left & -left, left)
            left ^= group
            gone |= group if bin(group).count("1") >= 4 else 0
    if not gone:
        return 0
    while gone:  # from the top down, close each gap by lowering what is above it
        bit = gone.bit_length() - 1
        gone ^= 1 << bit
        above = (1 << (bit // STRIDE + 1) * STRIDE) - (2 << bit)
        boards = [board & ~above & ~(1 << bit) | (board & above) >> 1 for board in boards]
    return 1 + play(boards)


rows = sys.stdin.read().split()[::-1]
cells = {x * STRIDE + y: rows[y][x] for x in range(6) for y in range(12)}
boards = [sum(1 << bit for bit, puyo in cells.items() if puyo == colour) for colour in "RGBPY"]
landings = [bit for bit, puyo in cells.items() if puyo == "." != cells.get(bit - 1)]
total = sum(
    play([board | (index == colour) << bit for index, board in enumerate(boards)])
    for bit in landings
    for colour in range(5)
)
print(total / 30)

"""Keeps the masks in 64 bits, as a careless C++ version would: enough for small boards only."""

import sys


class Columns:
    def __init__(self, columns):
        self.height = len(columns[0])
        masks = [sum(1 << row for row, tile in enumerate(column) if tile) for column in columns]
        # levels[k][c] is the OR of 2^k columns, from c on.
        self.levels = [masks]
        while len(masks) > 1:
            width = 1 << (len(self.levels) - 1)
            masks = [a | b for a, b in zip(masks, masks[width:])]
            self.levels.append(masks)

    def reach(self, row, column):
        """The rows that the tile here can slide to, its own included."""
        tiles = self.levels[0][column] | 1 << self.height
        first = (tiles & ((1 << row) - 1)).bit_length()
        later = tiles >> (row + 1) << (row + 1)
        return (later & -later) - (1 << first)

    def blocked(self, left, right):
        """The rows with a tile strictly between two columns."""
        count = right - left - 1
        if count <= 0:
            return 0
        level = count.bit_length() - 1
        return self.levels[level][left + 1] | self.levels[level][right - (1 << level)]

    def linked(self, r1, c1, r2, c2):
        # Tiles in one column are left to the transposed board.
        free = ~self.blocked(min(c1, c2), max(c1, c2))
        return c1 != c2 and self.reach(r1, c1) & self.reach(r2, c2) & free & (2**64 - 1)


def main():
    rows, _ = map(int, input().split())
    board = [list(map(int, input().split())) for _ in range(rows)]
    upright, transposed = Columns(list(zip(*board))), Columns(board)
    answers = []
    for line in sys.stdin.readlines()[1:]:
        r1, c1, r2, c2 = map(int, line.split())
        equal = board[r1][c1] == board[r2][c2] != 0
        joined = equal and (upright.linked(r1, c1, r2, c2) or transposed.linked(c1, r1, c2, r2))
        answers.append("YES" if joined else "NO")
    print("\n".join(answers))


main()

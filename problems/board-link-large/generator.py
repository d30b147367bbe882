"""generator.py [ROWS COLUMNS TILES QUERIES] SEED; without the sizes, a small random board."""

import random
import sys

*sizes, seed = map(int, sys.argv[1:])
random.seed(seed)
if sizes:
    rows, columns, tile_count, query_count = sizes
else:
    rows, columns = random.randint(1, 20), random.randint(1, 20)
    tile_count, query_count = random.randint(1, rows * columns // 2 + 1), random.randint(1, 100)

board = [[0] * columns for _ in range(rows)]
tiles = [(random.randrange(rows), random.randrange(columns)) for _ in range(tile_count)]
for row, column in tiles:
    board[row][column] = random.choice([1, 1, 1, 1, 1, 1, 1, 99])

print(rows, columns)
for line in board:
    print(*line)
print(query_count)
for _ in range(query_count):
    print(*random.choice(tiles), *random.choice(tiles))

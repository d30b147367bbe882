"""Prints a random board. Most queries pair equal tiles, since few other pairs are linked."""

import random
import sys

random.seed(int(sys.argv[-1]))
lowest = random.randint(1, 99)
kinds = random.choice([1, 2, 3, 12])
board = [[0] * 10 for _ in range(10)]
for _ in range(random.randint(0, random.choice([12, 40, 90]))):
    row, column = random.randrange(10), random.randrange(10)
    board[row][column] = (lowest + random.randrange(kinds) - 1) % 99 + 1
cells = [(row, column) for row in range(10) for column in range(10)]
tiles = [(row, column) for row, column in cells if board[row][column]] or cells

queries = []
for _ in range(random.randint(1, random.choice([10, 100]))):
    pool = random.choice([tiles, tiles, tiles, tiles, cells])
    queries.append((*random.choice(pool), *random.choice(pool)))

for line in board:
    print(*line)
print(len(queries))
for query in queries:
    print(*query)

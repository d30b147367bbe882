"""Prints a random board and two cells, which mostly hold equal tiles."""

import random
import sys

random.seed(int(sys.argv[-1]))
board = [[0] * 10 for _ in range(10)]
for _ in range(random.randint(0, 45)):
    board[random.randrange(10)][random.randrange(10)] = random.randint(1, 99)
r1, c1, r2, c2 = (random.randrange(10) for _ in range(4))
tile = random.randint(1, 99)
board[r1][c1], board[r2][c2] = random.choice([(tile, tile)] * 12 + [(0, 0), (tile, 100 - tile)])
for line in board:
    print(*line)
print(r1, c1, r2, c2)

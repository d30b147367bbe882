"""Prints a random settled field in which one column, at least, has room."""

import random
import sys

random.seed(int(sys.argv[-1]))
palette = "RGBPY"[random.randrange(4) :]
roomy = random.randrange(6)
ceiling = random.choice([3, 6, 16])
heights = [min(random.randint(0, ceiling), 11 if x == roomy else 12) for x in range(6)]
for level in range(12, 0, -1):
    print("".join(random.choice(palette) if level <= height else "." for height in heights))

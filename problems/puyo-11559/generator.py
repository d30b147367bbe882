"""Prints a random settled field. Few colours make for more groups."""

import random
import sys

random.seed(int(sys.argv[-1]))
colours = random.sample("RGBPY", random.randint(2, 5))
tallest = random.choice([3, 4, 6, 12, 12])
columns = []
for _ in range(6):
    height = min(random.randint(0, tallest + 2), 12)
    stack = [random.choice(colours) for _ in range(height)]
    columns.append("".join(stack).ljust(12, "."))
for level in reversed(range(12)):
    print("".join(column[level] for column in columns))

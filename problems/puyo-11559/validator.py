"""The rule that the input format cannot state: the field is settled."""

import sys

rows = sys.stdin.read().split()
for line, (upper, lower) in enumerate(zip(rows, rows[1:]), start=1):
    for column, (puyo, below) in enumerate(zip(upper, lower), start=1):
        if puyo != "." and below == ".":
            sys.exit(f"line {line}, column {column}: the puyo floats over an empty cell")

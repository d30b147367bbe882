"""The limits of the subtask small."""

import sys

lines = sys.stdin.readlines()
rows, columns = map(int, lines[0].split())
queries = int(lines[rows + 1])
if max(rows, columns) > 20:
    sys.exit(f"line 1: {rows} by {columns}, expected at most 20 by 20")
if queries > 100:
    sys.exit(f"line {rows + 2}: q = {queries}, expected at most 100")

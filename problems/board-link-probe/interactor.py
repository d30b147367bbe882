"""Answers probes of the hidden board, and checks the conclusion."""

import sys


def read_numbers(path):
    with open(path) as file:
        return map(int, file.read().split())


*tiles, r1, c1, r2, c2 = read_numbers(sys.argv[1])
board = {divmod(index, 10): tile for index, tile in enumerate(tiles)}
start, end = (r1, c1), (r2, c2)


def box(a, b):
    rows, columns = (range(min(ends), max(ends) + 1) for ends in zip(a, b))
    return {(r, c) for r in rows for c in columns}


def is_linked():
    middles = [((k, c1), (k, c2)) for k in range(10)] + [((r1, k), (r2, k)) for k in range(10)]
    paths = (box(start, a) | box(a, b) | box(b, end) for a, b in middles)
    equal = start != end and board[start] == board[end] != 0
    return equal and any(not any(board[cell] for cell in path - {start, end}) for path in paths)


budget = len(box((r1, 0), (r2, 9)) | box((0, c1), (9, c2)))
print(r1, c1, r2, c2, budget, flush=True)
probes = 0
while True:
    words = sys.stdin.buffer.readline(100).split()
    if words in ([b"!", b"YES"], [b"!", b"NO"]):
        break
    if len(words) != 3 or words[0] != b"?" or not (words[1] + words[2]).isdigit():
        sys.exit("expected '? r c', '! YES' or '! NO'")
    cell = int(words[1]), int(words[2])
    probes += 1
    if cell not in board:
        sys.exit(f"the cell {cell[0]} {cell[1]} is off the board")
    if probes > budget:
        sys.exit(f"more than {budget} probes")
    print(board[cell], flush=True)

truth = "YES" if is_linked() else "NO"
if words[1].decode() != truth:
    sys.exit(f"expected {truth}")

"""Checks the way to the corner but not the way on from it, as in the tutorial."""

board = [list(map(int, input().split())) for _ in range(10)]


def between(a, b):
    (top, left), (bottom, right) = sorted([a, b])
    cells = [(r, c) for r in range(top, bottom + 1) for c in range(left, right + 1)]
    return [board[r][c] for r, c in cells[1:-1]]


def one_corner(a, b):
    for r, c in ((a[0], b[1]), (b[0], a[1])):
        corner_is_free = board[r][c] == 0 or (r, c) in (a, b)
        if corner_is_free and not any(between(a, (r, c))):
            return True
    return False


for _ in range(int(input())):
    r1, c1, r2, c2 = map(int, input().split())
    a, b = (r1, c1), (r2, c2)
    cross = [(r1, k) for k in range(10)] + [(k, c1) for k in range(10)]
    slides = [(r, c) for r, c in cross if board[r][c] == 0 and not any(between(a, (r, c)))]
    pair = a != b and board[r1][c1] == board[r2][c2] != 0
    print("YES" if pair and any(one_corner(cell, b) for cell in [a, *slides]) else "NO")

"""Tries no corner, then one, then two, and prints the first that works."""

SIZE = 10


def clear(board, a, b):
    """Whether two cells lie on a line with only empty cells between them."""
    (r1, c1), (r2, c2) = sorted([a, b])
    if r1 == r2:
        return not any(board[r1][c1 + 1 : c2])
    return c1 == c2 and not any(board[r][c1] for r in range(r1 + 1, r2))


def candidates(a, b):
    (r1, c1), (r2, c2) = a, b
    yield []
    yield [(r1, c2)]
    yield [(r2, c1)]
    for k in range(SIZE):
        yield [(k, c1), (k, c2)]
        yield [(r1, k), (r2, k)]


def find_corners(board, a, b):
    first, second = (board[r][c] for r, c in (a, b))
    if a == b or first == 0 or first != second:
        return None
    for corners in candidates(a, b):
        if any(board[r][c] for r, c in corners):
            continue
        points = [a, *corners, b]
        if all(clear(board, p, q) for p, q in zip(points, points[1:])):
            return corners
    return None


def main():
    board = [list(map(int, input().split())) for _ in range(SIZE)]
    for _ in range(int(input())):
        r1, c1, r2, c2 = map(int, input().split())
        corners = find_corners(board, (r1, c1), (r2, c2))
        if corners is None:
            print(-1)
        else:
            print(len(corners), *(number for corner in corners for number in corner))


main()

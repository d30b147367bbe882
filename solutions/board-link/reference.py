"""Lianliankan: a link is a straight line, or has one corner, or two. Each builds on the last."""

SIZE = 10
EMPTY = 0
DIRECTIONS = [(-1, 0), (1, 0), (0, -1), (0, 1)]


def equal_tiles(board, r1, c1, r2, c2):
    different_cells = (r1, c1) != (r2, c2)
    return different_cells and board[r1][c1] != EMPTY and board[r1][c1] == board[r2][c2]


def row_clear(board, row, c1, c2):
    """Whether the cells strictly between two columns are empty."""
    return all(board[row][c] == EMPTY for c in range(min(c1, c2) + 1, max(c1, c2)))


def column_clear(board, column, r1, r2):
    """Whether the cells strictly between two rows are empty."""
    return all(board[r][column] == EMPTY for r in range(min(r1, r2) + 1, max(r1, r2)))


def straight(board, r1, c1, r2, c2):
    if r1 == r2:
        return row_clear(board, r1, c1, c2)
    return c1 == c2 and column_clear(board, c1, r1, r2)


def one_corner(board, r1, c1, r2, c2):
    """The corner shares its row with one end, and its column with the other."""
    return any(
        board[r][c] == EMPTY and straight(board, r1, c1, r, c) and straight(board, r, c, r2, c2)
        for r, c in ((r1, c2), (r2, c1))
    )


def two_corners(board, r1, c1, r2, c2):
    """Slide from the first tile over empty cells, and try one corner from each."""
    for down, right in DIRECTIONS:
        r, c = r1 + down, c1 + right
        while 0 <= r < SIZE and 0 <= c < SIZE and board[r][c] == EMPTY:
            if one_corner(board, r, c, r2, c2):
                return True
            r, c = r + down, c + right
    return False


def linked(board, *ends):
    return equal_tiles(board, *ends) and (
        straight(board, *ends) or one_corner(board, *ends) or two_corners(board, *ends)
    )


def main():
    board = [list(map(int, input().split())) for _ in range(SIZE)]
    for _ in range(int(input())):
        print("YES" if linked(board, *map(int, input().split())) else "NO")


main()

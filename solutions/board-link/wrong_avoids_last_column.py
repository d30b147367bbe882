"""An off-by-one keeps paths out of the last column."""

board = [list(map(int, input().split())) for _ in range(10)]


def is_free(r, c):
    return 0 <= r < 10 and 0 <= c < 9 and board[r][c] == 0


def reaches(r, c, down, right, goal, turns):
    r, c = r + down, c + right
    while is_free(r, c) and (r, c) != goal:
        for side in (1, -1) if turns else ():
            if reaches(r, c, right * side, down * side, goal, turns - 1):
                return True
        r, c = r + down, c + right
    return (r, c) == goal


for _ in range(int(input())):
    r1, c1, r2, c2 = map(int, input().split())
    pair = (r1, c1) != (r2, c2) and board[r1][c1] == board[r2][c2] != 0
    steps = [(-1, 0), (1, 0), (0, -1), (0, 1)]
    linked = pair and any(reaches(r1, c1, *step, (r2, c2), 2) for step in steps)
    print("YES" if linked else "NO")

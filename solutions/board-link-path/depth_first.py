"""Walks as far as it can before it turns, so its links often differ from the reference's."""

board = {(r, c): tile for r in range(10) for c, tile in enumerate(map(int, input().split()))}


def walk(cell, step, goal, turns_left):
    cell = cell[0] + step[0], cell[1] + step[1]
    if cell == goal:
        return []
    if board.get(cell) != 0:
        return None
    corners = walk(cell, step, goal, turns_left)
    if corners is not None or not turns_left:
        return corners
    for turned in ((step[1], step[0]), (-step[1], -step[0])):
        corners = walk(cell, turned, goal, turns_left - 1)
        if corners is not None:
            return [cell, *corners]
    return None


def describe(start, goal):
    if start != goal and board[start] == board[goal] != 0:
        for step in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            corners = walk(start, step, goal, 2)
            if corners is not None:
                return [len(corners), *sum(corners, ())]
    return [-1]


for _ in range(int(input())):
    r1, c1, r2, c2 = map(int, input().split())
    print(*describe((r1, c1), (r2, c2)))

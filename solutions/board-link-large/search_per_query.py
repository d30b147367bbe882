"""Right, but it searches the board for every query: fast enough for the small subtask only."""

rows, _ = map(int, input().split())
board = {(r, c): tile for r in range(rows) for c, tile in enumerate(map(int, input().split()))}


def tiles_in_reach(start):
    frontier, seen, hit = [start], {start}, set()
    for _segment in range(3):
        reached = []
        for row, column in frontier:
            for down, right in ((-1, 0), (1, 0), (0, -1), (0, 1)):
                cell = row + down, column + right
                while board.get(cell) == 0:
                    if cell not in seen:
                        seen.add(cell)
                        reached.append(cell)
                    cell = cell[0] + down, cell[1] + right
                hit.add(cell)
        frontier = reached
    return hit - {start}


for _ in range(int(input())):
    r1, c1, r2, c2 = map(int, input().split())
    equal = board[r1, c1] == board[r2, c2] != 0
    print("YES" if equal and (r2, c2) in tiles_in_reach((r1, c1)) else "NO")

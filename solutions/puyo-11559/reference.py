"""Puyo Puyo: scan the field, blank each group of four or more, let the rest sink, and repeat."""

ROWS, COLUMNS = 12, 6
EMPTY = "."
DIRECTIONS = [(-1, 0), (1, 0), (0, -1), (0, 1)]


def collect(field, row, column, group):
    """Depth-first search: adds this puyo to the group, and all of its colour that it touches."""
    group.add((row, column))
    for down, right in DIRECTIONS:
        r, c = row + down, column + right
        inside = 0 <= r < ROWS and 0 <= c < COLUMNS
        if inside and (r, c) not in group and field[r][c] == field[row][column]:
            collect(field, r, c, group)


def pop_groups(field):
    """One scan of the whole field. Says whether anything vanished."""
    popped = False
    for row in range(ROWS):
        for column in range(COLUMNS):
            if field[row][column] == EMPTY:
                continue
            group = set()
            collect(field, row, column, group)
            if len(group) >= 4:
                popped = True
                for r, c in group:
                    field[r][c] = EMPTY
    return popped


def sink(field):
    """Bottom row first, so that each puyo lands on those that have settled already."""
    for row in reversed(range(ROWS)):
        for column in range(COLUMNS):
            r = row
            # Test for the floor before looking below: there is no row under the last.
            while r + 1 < ROWS and field[r + 1][column] == EMPTY:
                field[r + 1][column] = field[r][column]
                field[r][column] = EMPTY
                r += 1


def main():
    field = [list(input()) for _ in range(ROWS)]
    chain = 0
    while pop_groups(field):
        chain += 1
        sink(field)
    print(chain)


main()

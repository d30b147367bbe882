"""Joins puyos that only touch at a corner."""

field = {(r, c): puyo for r in range(12) for c, puyo in enumerate(input()) if puyo != "."}


def group_of(start):
    group = [start]
    for r, c in group:
        near = [(r + down, c + right) for down in (-1, 0, 1) for right in (-1, 0, 1)]
        group += [cell for cell in near if cell not in group and field.get(cell) == field[start]]
    return group


def fall():
    for r, c in sorted(field, reverse=True):
        puyo = field.pop((r, c))
        while r < 11 and (r + 1, c) not in field:
            r += 1
        field[r, c] = puyo


chain = 0
while doomed := [cell for cell in field if len(group_of(cell)) >= 4]:
    chain += 1
    for cell in doomed:
        del field[cell]
    fall()
print(chain)

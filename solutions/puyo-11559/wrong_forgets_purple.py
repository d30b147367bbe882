"""Knows only four colours."""

field = {(r, c): puyo for r in range(12) for c, puyo in enumerate(input()) if puyo != "."}


def group_of(start):
    group = [start]
    for r, c in group:
        near = [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
        group += [cell for cell in near if cell not in group and field.get(cell) == field[start]]
    return group


def fall():
    for r, c in sorted(field, reverse=True):
        puyo = field.pop((r, c))
        while r < 11 and (r + 1, c) not in field:
            r += 1
        field[r, c] = puyo


chain = 0
while doomed := [cell for cell in field if field[cell] in "RGBY" and len(group_of(cell)) >= 4]:
    chain += 1
    for cell in doomed:
        del field[cell]
    fall()
print(chain)

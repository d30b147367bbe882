"""Counts each group as a step of its own, even those that vanish together."""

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
while doomed := [cell for cell in field if len(group_of(cell)) >= 4]:
    chain += len({min(group_of(cell)) for cell in doomed})
    for cell in doomed:
        del field[cell]
    fall()
print(chain)

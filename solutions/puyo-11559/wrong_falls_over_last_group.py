"""Notes which columns must fall, but forgets them at each new group."""

field = {(r, c): puyo for r in range(12) for c, puyo in enumerate(input()) if puyo != "."}


def group_of(start):
    group = [start]
    for r, c in group:
        near = [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
        group += [cell for cell in near if cell not in group and field.get(cell) == field[start]]
    return group


def pop_groups():
    columns = set()
    for start in sorted(field):
        if start in field and len(group := group_of(start)) >= 4:
            columns = {c for _, c in group}
            for cell in group:
                del field[cell]
    return columns


chain = 0
while columns := pop_groups():
    chain += 1
    for r, c in sorted(field, reverse=True):
        puyo = field.pop((r, c))
        while c in columns and r < 11 and (r + 1, c) not in field:
            r += 1
        field[r, c] = puyo
print(chain)

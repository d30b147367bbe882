"""Columns are stacks, so nothing has to fall; groups come from union-find."""

import sys


def doomed_cells(stacks):
    parent = {(x, y): (x, y) for x, stack in enumerate(stacks) for y in range(len(stack))}

    def root(cell):
        while parent[cell] != cell:
            cell = parent[cell]
        return cell

    for x, y in parent:
        for a, b in ((x + 1, y), (x, y + 1)):
            if (a, b) in parent and stacks[a][b] == stacks[x][y]:
                parent[root((x, y))] = root((a, b))
    groups = {}
    for cell in parent:
        groups.setdefault(root(cell), []).append(cell)
    return {cell for group in groups.values() if len(group) >= 4 for cell in group}


rows = sys.stdin.read().split()
stacks = [[puyo for puyo in reversed(column) if puyo != "."] for column in zip(*rows)]
steps = 0
while doomed := doomed_cells(stacks):
    steps += 1
    stacks = [
        [puyo for y, puyo in enumerate(stack) if (x, y) not in doomed]
        for x, stack in enumerate(stacks)
    ]
print(steps)

"""Looks only inside the rectangle that the two cells span."""

SIZE = 10
known = {}


def probe(cell):
    if cell not in known:
        print("?", *cell, flush=True)
        known[cell] = int(input())
    return known[cell]


def segment(a, b):
    (r1, c1), (r2, c2) = sorted([a, b])
    return [(r, c) for r in range(r1, r2 + 1) for c in range(c1, c2 + 1)]


def linked(start, end):
    if start == end or probe(start) == 0 or probe(start) != probe(end):
        return False
    (r1, c1), (r2, c2) = start, end
    box = [(r, c) for r, _ in segment(start, (r2, c1)) for _, c in segment(start, (r1, c2))]
    for k in range(SIZE):
        for first, second in (((k, c1), (k, c2)), ((r1, k), (r2, k))):
            if not {first, second} <= set(box):
                continue
            path = segment(start, first) + segment(first, second) + segment(second, end)
            if all(cell in (start, end) or probe(cell) == 0 for cell in path):
                return True
    return False


def main():
    r1, c1, r2, c2, _budget = map(int, input().split())
    print("! YES" if linked((r1, c1), (r2, c2)) else "! NO")


main()

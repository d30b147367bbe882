"""Spends the whole budget first, then spreads from the first tile in three straight steps."""

r1, c1, r2, c2, _ = map(int, input().split())
seen = {}
for r in range(10):
    for c in range(10):
        if min(r1, r2) <= r <= max(r1, r2) or min(c1, c2) <= c <= max(c1, c2):
            print("?", r, c, flush=True)
            seen[r, c] = int(input())

reached, touched = {(r1, c1)}, set()
for _step in range(3):
    for origin in list(reached):
        for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            r, c = origin[0] + down, origin[1] + right
            while seen.get((r, c)) == 0:
                reached.add((r, c))
                r, c = r + down, c + right
            touched.add((r, c))

equal = (r1, c1) != (r2, c2) and seen[r1, c1] == seen[r2, c2] != 0
print("! YES" if equal and (r2, c2) in touched else "! NO")

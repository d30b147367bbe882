import contextlib
import sys

# Whatever a solution prints goes to stderr, so that a leftover print does it no harm.
with contextlib.redirect_stdout(sys.stderr):
    input()
    values = list(map(int, input().split()))

    from solution import total

    result = total(values)
print(result)

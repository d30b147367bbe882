"""Called as `interactor.py input output answer`, and wired to the solution's standard streams.

Exit 0 accepts; 1 rejects, with a reason.
"""

import re
import sys
from pathlib import Path

secret = int(Path(sys.argv[1]).read_text())
for _ in range(10):
    line = sys.stdin.buffer.readline(100).strip()
    if not re.fullmatch(rb"[0-9]+", line):
        sys.exit("expected a guess")
    guess = int(line)
    if guess == secret:
        print("correct", flush=True)
        sys.exit(0)
    print("higher" if guess < secret else "lower", flush=True)
sys.exit("not found in 10 guesses")

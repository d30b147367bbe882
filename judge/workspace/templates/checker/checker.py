"""Called as `checker.py input output answer`. Exit 0 accepts; 1 rejects, with a reason."""

import re
import sys
from pathlib import Path

n = int(Path(sys.argv[1]).read_text())
words = Path(sys.argv[2]).read_bytes().split()

# The output may be anything at all, and a checker that crashes is a judge error.
if len(words) != 2 or not all(re.fullmatch(rb"[1-9][0-9]{0,9}", word) for word in words):
    sys.exit("expected two positive integers")
total = sum(map(int, words))
if total != n:
    sys.exit(f"the sum is {total}, not {n}")

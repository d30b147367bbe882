"""Called after each pass as `checker.py input answer feedback/`, with the output on stdin.

Exit 42 accepts and 43 rejects. Writing feedback/nextpass.in asks for another pass. The other files
in feedback/ are kept for that, and no solution can read them.
"""

import re
import sys
from pathlib import Path

task, word = Path(sys.argv[1]).read_bytes().split()
feedback = Path(sys.argv[3])
output = sys.stdin.buffer.read().strip()


def reject(reason):
    (feedback / "judgemessage.txt").write_text(reason)
    sys.exit(43)


if task == b"encode":
    if not re.fullmatch(rb"[ab]{1,30}", output):
        reject("expected 1 to 30 letters, each a or b")
    (feedback / "number").write_bytes(word)
    (feedback / "nextpass.in").write_bytes(b"decode " + output + b"\n")
elif output != (feedback / "number").read_bytes():
    reject("that is not the number that was encoded")
sys.exit(42)

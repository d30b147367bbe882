"""Runs a checker of open-r1's by that set's rules: main.py INPUT ANSWER OUTPUT."""

import contextlib
import io
import sys


def without_empty_lines(path):
    with open(path, "rb") as file:
        lines = [line.rstrip(b"\r\n") + b"\n" for line in file if line.strip(b"\r\n")]
    with open(f"{path}.txt", "wb") as file:
        file.writelines(lines)
    return f"{path}.txt"


def passes(checker, *paths):
    sys.argv[1:] = paths
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), write_through=True)) as printed:
        try:
            exec(compile(checker, "checker.py", "exec"), {"__name__": "__main__"})
        except SystemExit as ending:
            if ending.code:
                raise RuntimeError(f"the checker exited with {ending.code}") from None
    return printed.buffer.getvalue().strip() in (b"1", b"100")


def main(checker):
    data, (answer, output) = sys.argv[1], map(without_empty_lines, sys.argv[2:4])
    try:
        is_right = passes(checker, data, answer, output)
    except Exception:
        # These checkers often choke on nonsense. One that takes the answer itself is sound.
        if not passes(checker, data, answer, answer):
            raise
        is_right = False
    print(int(is_right))

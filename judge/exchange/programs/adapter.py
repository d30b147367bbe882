"""Presents the program in `program/` as an ICPC/Kattis validator.

`adapter.json` says how to build and run it, what it is for, and which protocol it speaks. As an
output validator of a scoring problem, the adapter's last argument is what one test is worth.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ACCEPTED, REJECTED, FAILED = 42, 43, 1
HERE = Path(__file__).resolve().parent
SETTINGS = json.loads((HERE / "adapter.json").read_text(encoding="utf-8"))


def command(name: str, key: str) -> list[str]:
    return [word.replace("{build}", str(HERE / name)) for word in SETTINGS[name][key]]


def run(name: str, arguments: list[str]) -> tuple[int, str]:
    """The program shares our standard input and output."""
    with tempfile.TemporaryFile() as stderr:
        code = subprocess.call(
            command(name, "run") + arguments + SETTINGS[name]["args"], stderr=stderr
        )
        stderr.seek(0)
        return code, stderr.read(10_000).decode(errors="replace")


def testlib_share(name: str, arguments: list[str]) -> tuple[float | None, str]:
    """The part of a test's points that the program gives; None if it failed."""
    code, said = run(name, arguments)
    full_points, uncaught = SETTINGS[name]["full_points"], SETTINGS[name]["uncaught"]
    partial = re.match(r"partially correct \((\d+)\)", said)
    points = re.search(r"(?m)^points\s+([0-9.eE+-]+)", said)
    if partial:
        return int(partial[1]) / (100 if full_points == 1 else full_points), said
    if code == 7 and points:
        return float(points[1]) / full_points, said
    if (
        code in (1, 2)
        and uncaught
        and not said.startswith("wrong ")
        and re.search(uncaught, said, re.M)
    ):
        return None, said
    return {0: 1.0, 1: 0.0, 2: 0.0, 4: 0.0, 8: 0.0}.get(code), said


def kattis_share(name: str, arguments: list[str], feedback: Path) -> tuple[float | None, str]:
    code, said = run(name, [*arguments, f"{feedback}/"])
    share = {ACCEPTED: 1.0, REJECTED: 0.0}.get(code)
    for file, full in (("score.txt", SETTINGS[name]["full_points"]), ("score_multiplier.txt", 1)):
        if (feedback / file).exists():
            share = share and float((feedback / file).read_text()) / full
            (feedback / file).unlink()
    return share, said


def judge_output(data: str, answer: str, feedback: Path) -> tuple[float | None, str]:
    output = feedback / "output"
    names = [name for name in ("interactor", "checker") if name in SETTINGS]
    if SETTINGS[names[0]]["protocol"] == "kattis":
        return kattis_share(names[0], [data, answer], feedback)
    with output.open("wb") as file:
        if "interactor" not in SETTINGS:
            shutil.copyfileobj(sys.stdin.buffer, file)
    for name in names:
        share, said = testlib_share(name, [data, str(output), answer])
        if share != 1:
            break
    output.unlink()
    return share, said


def main(arguments: list[str]) -> int:
    if arguments == ["--build"]:
        for name in SETTINGS:
            if SETTINGS[name]["compile"]:
                subprocess.run(command(name, "compile"), cwd=HERE / name, check=True)
        return 0
    if "validator" in SETTINGS:
        code, said = run("validator", [])
        sys.stderr.write(said)
        valid = ACCEPTED if SETTINGS["validator"]["protocol"] == "kattis" else 0
        return ACCEPTED if code == valid else REJECTED
    data, answer, feedback = map(os.path.abspath, arguments[:3])
    share, said = judge_output(data, answer, Path(feedback))
    with open(Path(feedback, "judgemessage.txt"), "a", encoding="utf-8") as message:
        message.write(said)
    if share is None or not 0 <= share <= 1 + 1e-9:
        sys.stderr.write(said)
        return FAILED
    if arguments[3:] and share:
        Path(feedback, "score.txt").write_text(f"{min(share, 1) * float(arguments[-1])!r}\n")
        return ACCEPTED
    return ACCEPTED if share >= 1 - 1e-9 else REJECTED


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

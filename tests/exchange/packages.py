"""Pieces of made-up packages, for the tests of import."""

import yaml

from tests.support import SUM

BASE = {
    "problem.yaml": "name: Sum",
    ".timelimit": "0.3",
    "data/sample/1.in": "1 2\n",
    "data/sample/1.ans": "3\n",
    "data/secret/1.in": "20 2\n",
    "data/secret/1.ans": "22\n",
    "submissions/accepted/a.py": SUM,
}
MODERN = "problem_format_version: 2025-09\nname: {en: Sum}\n"
SMALL_ONLY = "a, b = map(int, input().split()); print(a % 10 + b)"


def imported(ws, files):
    ws.files("pack", files)
    ws.judge("import", "pack")
    return yaml.safe_load((ws.root / "problems/pack/problem.yaml").read_text())


def cases(folder, *numbers):
    pairs = ({f"{folder}/{n}.in": f"{n} 1\n", f"{folder}/{n}.ans": f"{n + 1}\n"} for n in numbers)
    return {name: text for pair in pairs for name, text in pair.items()}


def without_tests(files):
    return {name: text for name, text in files.items() if not name.startswith("data/secret")}


def outcomes(ws):
    """Of `judge run`, which must find every promise kept."""
    results = ws.json("run", code=0)["results"]
    return {r["solution"]: f"{r['verdict']} {r['score']:g}/{r['max_score']:g}" for r in results}

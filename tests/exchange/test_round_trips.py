"""What goes out as a package comes back with the same verdicts, scores and contents."""

import zipfile

import pytest
import yaml

from tests.exchange.tools import assert_problemtools_accepts
from tests.support import SUM, Workspace, need

POINTS = "import sys\ntry: got, wanted = (float(open(n, 'rb').read()) for n in sys.argv[2:4])\nexcept ValueError: exit(1)\nprint('points', 4 if got == wanted else 1 if got > wanted else 0, file=sys.stderr); exit(7)"
TESTS = {
    "sample": ("1 2\n", "3\n"),
    "a/1": ("1 1\n", "2\n"),
    "b/1": ("5 5\n", "10\n"),
    "b/2": ("9 9\n", "18\n"),
}
SOLUTIONS = {
    "reference.py": SUM,
    "high.py": SUM[:-1] + " + .01)",
    "late.py": f"print(min({SUM[6:-1]}, 10))",
    "early.py": f"print(max({SUM[6:-1]}, 3))",
}
ANY = "expect: {high.py: [0, 100], late.py: [0, 100], early.py: [0, 100]}\n".replace(
    "[0, 100]", "{score: [0, 100]}"
)
SPECS = {
    "comparisons": "overrides: [{tests: 'b/*', tolerance: 0.1}, {tests: sample, compare: lines, tolerance: 0.1}]",
    "tolerances": "tolerance: 0.1\noverrides: [{tests: b/1, tolerance: none}]",
    "gates": """
checker: {program: c.py, full_points: 4}
overrides: [{tests: b/2, full_points: 0}]
subtasks:
  - {name: a, points: 30, tests: "a/*", lenient: true, require: x <= 1}
  - {name: b, points: 70, tests: "b/*", requires: a, scoring: sum}
input: "x: 1..9, y: 1..9"
""",
}
SPECS["strict gates"] = SPECS["gates"].replace("lenient: true, ", "").replace(", scoring: sum", "")


def outcomes(ws):
    return {
        r["solution"]: (r["verdict"] == "AC", round(r["score"], 3))
        for r in ws.json("run")["results"]
    }


def again(ws, path):
    other = Workspace(ws.root.with_name(f"{ws.root.name}-again"))
    other.judge("import", ws.root / path, "--id", "p")
    return other


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "format"),
    [*((k, f) for k in SPECS for f in ("legacy", "2025-09")), ("tolerances", "domjudge")],
)
def test_verdicts_and_scores_survive_two_trips(ws, kind, format):
    before = outcomes(ws.problem(ANY + SPECS[kind], TESTS, SOLUTIONS, {"c.py": POINTS}))
    assert len(set(before.values())) > 1
    for _ in range(2):
        ws.judge("export", "p", "pack.zip", "--format", format)
        ws = again(ws, "pack.zip")
        assert outcomes(ws) == before


@pytest.mark.parametrize("format", ["legacy", "2025-09"])
def test_nothing_that_people_read_is_lost(ws, format):
    beside = {
        "statement.md": "# Sum\n\n$1 \\le x_1$ 100%\n\n![](dot.png)\n\n|a|b|\n|-|-:|\n|1|2|",
        "statement.de.md": "# Summe\n\nText",
        "dot.png": "x",
        "attachments/tool.py": "1",
        "checks/invalid-input/zero.in": "0 0",
        **{f"checks/wrong-output/w.{end}": end for end in ("in", "out", "got")},
    }
    ws.problem(
        "about: {credits: Jury, license: cc0}", solutions={"reference.py": SUM}, beside=beside
    )
    ws.judge("export", "p", "pack", "--format", format)
    (statement,) = ws.root.glob("pack/*statement/problem.en.*")
    assert "$1 \\le x_1$" in statement.read_text() and statement.with_name("dot.png").exists()
    assert format != "legacy" or all(
        x in statement.read_text() for x in ("100\\%", "{tabular}{lr}", "{dot.png}")
    )
    other = again(ws, "pack")
    other.judge("export", "p", "pack", "--format", format)
    for pattern in ("*statement/*", "attachments/*", "*/invalid*/*"):
        first, second = (
            {p.name: p.read_bytes() for p in (w.root / "pack").glob(pattern)} for w in (ws, other)
        )
        assert first == second != {}
    spec = yaml.safe_load((other.root / "pack/problem.yaml").read_text())
    assert (spec.get("author") or spec["credits"], spec["license"]) == ("Jury", "cc0")


def test_a_contest_goes_out_and_comes_back_less_what_is_refused(ws):
    for name in ("a", "b", "c"):
        ws.problem(solutions={"reference.py": SUM}, name=name)
    ws.judge("export", "a", "b", "c", "out", "--format", "2025-09")
    ws.write("out/a/notes/plan.txt")
    ws.write("out/c/generators/generators.yaml", "data: {secret: {data: [{x: g 1}, {y: g 2}]}}")
    other = Workspace(ws.root.parent / "again")
    report = other.json("import", ws.root / "out", code=2)
    assert [(p["id"], p["left_out"]) for p in report["problems"]] == [
        ("a", ["notes/plan.txt"]),
        ("b", []),
    ]
    assert "bt generate" in report["refused"][0]


@pytest.mark.slow
def test_domjudge_gets_a_zip_for_each_problem(ws):
    need("chromium", "google-chrome")
    for name in ("interactive", "multi-pass"):
        ws.judge("new", name, "--kind", name)
    ws.judge("export", "interactive", "multi-pass", "out", "--format", "domjudge")
    with zipfile.ZipFile(ws.root / "out/multipass.zip") as package:
        assert b"timelimit = 1" in package.read("domjudge-problem.ini")
        assert b"validation: custom multi-pass" in package.read("problem.yaml")
        assert package.read("problem.pdf").startswith(b"%PDF")
        assert b"---\n<decode" in package.read("data/sample/1-sample-1.interaction")
    other = Workspace(ws.root.parent / "again")
    other.judge("import", ws.root / "out")
    assert other.verdicts(code=0) == {"reference.py": "AC"}


@pytest.mark.slow
def test_problemtools_accepts_groups_that_require_others(ws):
    ws.problem(ANY + SPECS["gates"], TESTS, SOLUTIONS, {"c.py": POINTS})
    ws.judge("export", "p", "pack")
    assert_problemtools_accepts(ws.root / "pack")

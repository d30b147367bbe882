"""What a package cannot carry is named, and one bad problem does not stop the others."""

import json
import subprocess
import sys
import zipfile

import pytest
import yaml

from tests.exchange.packages import BASE, MODERN
from tests.support import SUM

ACCEPT = "exit(42)"


def test_checktestdata_validators_are_imported_unless_they_are_faulty(ws):
    validators = {
        "input_validators/range.ctd": "INT(1, {{most}}) SPACE INT(1, 9) NEWLINE EOF",
        "input_validators/faulty.ctd": "INT(1,",
        "problem.yaml": MODERN + "constants: {most: 50}",
    }
    ws.files("pack", BASE | validators)
    report = ws.json("import", "pack", code=0)
    assert report["left_out"] == ["input_validators/faulty.ctd"]
    assert any("faulty.ctd" in note and "may go unnoticed" in note for note in report["notes"])
    assert "range.ctd" in ws.refusal("add-test", "pack", stdin="51 1\n")


def test_every_feature_that_an_import_drops_is_named_with_its_consequence(ws):
    files = {
        "problem.yaml": MODERN + "limits: {time_limit: 2, time_multipliers: {ac_to_tl: 3}}",
        "domjudge-problem.ini": "color = 'red'",
        "answer_validators/a.py": ACCEPT,
        "input_validators/v.viva": "",
        "data/secret/test_group.yaml": "input_validator_args: {absent: [x]}\nmax_score: 5",
        "data/secret/1.yaml": "hint: Add.",
        "data/extra/1.in": "",
        "submissions/unsure/b.py": SUM,
        "submissions/submissions.yaml": "accepted/gone.py: {}\naccepted: {secret/typo: {}}",
    }
    ws.files("pack", BASE | files)
    explained = [note for note in ws.json("import", "pack", code=0)["notes"] if ", so " in note]
    features = (
        "ac_to_tl .timelimit color answer_validators v.viva absent max_score hint data/extra"
        " unsure gone.py secret/typo"
    )
    assert [word for word in features.split() if word not in "\n".join(explained)] == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("domjudge-problem.ini", "special_compare = 'float'", "DOMjudge server"),
        ("static_validators/v.py", ACCEPT, "static validator"),
        ("data/secret/testdata.yaml", "grader_flags: mni", "mni"),
        ("data/secret/testdata.yaml", "on_reject: brake", "brake"),
    ],
)
def test_what_would_change_a_result_is_refused(ws, name, content, message):
    ws.files("pack", BASE | {"problem.yaml": "type: scoring", name: content})
    assert message in ws.refusal("import", "pack")


@pytest.mark.parametrize(
    "spec",
    [
        "validation: custom interactive\ntype: pass-fail multi-pass",
        "type: pass-fail interactive multi-pass",
    ],
)
def test_domjudges_ways_to_state_a_kind_are_read(ws, spec):
    ws.files("pack", BASE | {"problem.yaml": spec, "output_validator/v.py": ACCEPT})
    ws.judge("import", "pack")
    ours = yaml.safe_load((ws.root / "problems/pack/problem.yaml").read_text())
    assert ours["passes"] == 2 and "interactor" in ours


def test_a_judge_error_or_a_damaged_zip_does_not_stop_a_contests_import(ws):
    unbuildable = {name: each for name, each in BASE.items() if name != ".timelimit"}
    unbuildable |= {"problem.yaml": "validation: custom", "output_validators/v.py": "def"}
    ws.files("contest/a", unbuildable)
    ws.write("contest/b.zip", "cut short")
    ws.files("contest/c", BASE)
    report = ws.json("import", "contest")
    assert [each["id"] for each in report["problems"]] == ["c"]
    assert len(report["refused"]) == 2


def test_bad_problems_do_not_stop_a_contests_export(ws):
    ws.problem("io: {input: a.in}", name="a").problem("time_limit: [", name="b").problem(name="c")
    report = ws.json("export", "a", "b", "c", "out", code=2)
    assert len(report["refused"]) == 2
    assert [path.name for path in (ws.root / "out").iterdir()] == ["c"]


def test_domjudge_gets_folder_entries_and_one_input_validator(ws):
    solutions = {"two/start.py": "import adding", "two/adding.py": SUM}
    spec = 'input: "a: 1..9, b: 1..9"\nvalidator: odd.py'
    ws.problem(spec, solutions=solutions, beside={"odd.py": "exit(input()[0] in '2468')"})
    ws.judge("export", "p", "pack.zip", "--format", "domjudge")
    with zipfile.ZipFile(ws.root / "pack.zip") as package:
        assert "submissions/accepted/two/" in package.namelist()
        details = json.loads(package.read("submissions.json"))
        package.extractall(ws.root / "pack")
    assert details == {"submissions/accepted/two/": {"entry_point": "start.py"}}
    (validator,) = (ws.root / "pack/input_validators").iterdir()
    subprocess.run(["sh", validator / "build"], check=True)
    codes = [
        subprocess.run(["sh", validator / "run"], input=data, capture_output=True).returncode
        for data in (b"1 2\n", b"2 2\n", b"1 20\n")
    ]
    assert codes == [42, 43, 43]


@pytest.mark.parametrize("grader", ["grader.py", "main.py", "__main__.py"])
def test_a_python_grader_finds_a_submission_of_any_name(ws, grader):
    beside = {f"graders/python/{grader}": "from adder import add\nprint(add(1, 2))"}
    ws.problem("supplied: graders", solutions={"main.py": "add = int.__add__"}, beside=beside)
    ws.judge("export", "p", "pack")
    files = [*ws.root.glob("pack/submissions/accepted/*"), *ws.root.glob("pack/include/python3/*")]
    folder = ws.files("run", {path.name: path.read_bytes() for path in files})
    for entry in ("main.py", "__main__.py"):
        assert subprocess.check_output([sys.executable, folder / entry]) == b"3\n"
    ws.judge("import", "pack")
    assert list(ws.verdicts("pack", code=0).values()) == ["AC"]


def test_a_grader_that_needs_a_file_name_is_named(ws):
    beside = {"graders/cpp/g.cpp": '#include "sum.h"', "graders/java/G.java": "void main("}
    ws.problem("supplied: graders", beside=beside)
    notes = "\n".join(ws.json("export", "p", "pack", code=0)["notes"])
    assert "g.cpp needs sum.h" in notes and "G.java is only started" in notes


def test_a_2025_package_keeps_to_the_specification(ws):
    beside = {
        "attachments/tools/a.py": "",
        **{f"checks/right-output/near.{end}": "1\n" for end in ("in", "out", "got")},
    }
    ws.problem("tolerance: 0.1", beside=beside)
    ws.judge("export", "p", "pack", "--format", "2025-09")
    assert [path.name for path in ws.root.glob("pack/attachments/*")] == ["tools.zip"]
    assert "tolerance" in (ws.root / "pack/data/valid_output/test_group.yaml").read_text()
    ws.problem("subtasks: [{name: a, points: 2.5, tests: '*'}]")
    assert "fractional points" in ws.refusal("export", "p", "out", "--format", "2025-09")


@pytest.mark.parametrize(("library", "is_named"), [("scores.py", True), ("testlib.h", False)])
def test_points_from_any_of_a_checkers_own_files_are_named(ws, library, is_named):
    beside = {"c/main.py": "exit(0)", f"c/{library}": "PREFIX = 'points '"}
    ws.problem("checker: c", beside=beside)
    notes = "\n".join(ws.json("export", "p", "pack", code=0)["notes"])
    assert ("no solution earns partial points" in notes) == is_named


def test_a_glob_with_braces_the_wrong_way_round_is_plain_text(ws):
    ws.files("pack", BASE | {"submissions/submissions.yaml": "accepted/}a{.py: {}"})
    notes = "\n".join(ws.json("import", "pack", code=0)["notes"])
    assert "'accepted/}a{.py' in submissions.yaml fits no submission" in notes


def test_the_adapter_of_an_earlier_export_is_not_taken_to_give_points(ws):
    ws.problem("compare: lines").judge("export", "p", "pack")
    ws.judge("import", "pack")
    notes = "\n".join(ws.json("export", "pack", "again", code=0)["notes"])
    assert "partial points" not in notes

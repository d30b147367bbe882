import importlib.util
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from judge.checking.compare import compare
from judge.exchange.kattis.reader.tests import comparison_keys
from judge.model.checking import Comparison, Tolerance
from tests.support import SUM, Workspace, need


def round_trip(ws, problem):
    """Has problemtools verify the export, and gives the results before and after."""
    ws.judge("export", problem, "pack")
    need("pypy3")
    parts = ["config", "validators", "data", "submissions"]
    command = [need("verifyproblem"), ws.root / "pack", "-p", *parts]
    verified = subprocess.run(command, capture_output=True, text=True)
    assert "tested: 0 errors" in verified.stdout, verified.stdout + verified.stderr
    again = Workspace(ws.root.parent / "again")
    again.judge("import", ws.root / "pack")
    return [
        {each["solution"]: (each["verdict"], each["score"]) for each in report["results"]}
        for report in (ws.json("run", problem, code=0), again.json("run", code=0))
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("problem", "tests", "solutions"),
    [
        ("puyo-11559", "two-groups-*", "wrong_chain_per_group.py"),
        ("puyo-odds", "one-short-*", "wrong_three_decimals.py"),
        ("board-link-path", "two-corners-z*", "wrong_corners_reversed.py"),
        ("board-link-probe", "random-02.*", "wrong_probes_again.py"),
        ("board-link-large", "one-corner.*", "wrong_64_bit_masks.py"),
    ],
)
def test_bundled_problems_of_each_kind(ws, problem, tests, solutions):
    """With a few of their tests and solutions, since problemtools starts PyPy for each run."""
    ws.copy_bundled(*{problem, "puyo-11559", "board-link"})
    for part, kept in (
        ("testcases", [tests, "sample-1.*", "generated/*", "generated/*/*"]),
        ("solutions", [solutions, "reference.py"]),
    ):
        for path in list((ws.root / part / problem).rglob("*")):
            if path.is_file() and not any(map(path.match, kept)):
                path.unlink()
    before, after = round_trip(ws, problem)
    assert before == after and len(before) == 2


@pytest.mark.slow
def test_a_compiled_checker_with_partial_points(ws):
    need("gcc")
    checker = """
        #include <stdio.h>
        int main(int n, char** v) {
            int x = 0;
            fscanf(fopen(v[2], "r"), "%d", &x);
            if (x == 4) fputs("points 2", stderr);
            return x == 3 ? 0 : x == 4 ? 7 : 1;
        }"""
    solutions = {"a.py": SUM, "near.py": "print(4)", "far.py": "print(9)"}
    spec = (
        "checker: {program: c.c, full_points: 8}\nscoring: sum\nexpect: {near.py: 25, far.py: WA}"
    )
    ws.problem(spec, {"1": ("1 2\n", "3\n"), "2": ("2 1\n", "3\n")}, solutions, {"c.c": checker})
    before, after = round_trip(ws, "p")
    assert before == after


@pytest.mark.slow
def test_a_comparison_that_the_format_lacks(ws):
    solutions = {"a.py": "print('b c\\na')", "b.py": "print('a b c')"}
    ws.problem(
        "compare: unordered-lines\nexpect: {b.py: WA}", {"1": ("1\n", "a\nb c\n")}, solutions
    )
    before, after = round_trip(ws, "p")
    assert before == after


def as_domjudge_builds_it(ws):
    """Exports, keeps only the base names of the validator's files, builds, and returns `run`."""
    ws.judge("export", "p", "pack")
    files = [path for path in (ws.root / "pack/output_validators").rglob("*") if path.is_file()]
    assert len({path.parent for path in files}) == 1
    flat = ws.files("flat", {path.name: path.read_bytes() for path in files})
    for script in ("build", "run"):
        (flat / script).chmod(0o755)
    subprocess.run(["./build"], cwd=flat, check=True)
    return flat / "run"


def exit_codes(ws, run, *outputs):
    test = next((ws.root / "pack/data/secret").glob("*.in"))
    command = [run, test, test.with_suffix(".ans"), f"{ws.root}/"]
    done = (subprocess.run(command, input=each, capture_output=True, text=True) for each in outputs)
    return [each.returncode for each in done]


@pytest.mark.parametrize(
    ("protocol", "ending"),
    [
        ("testlib", "exit(open(sys.argv[2]).read() != wanted)"),
        ("kattis", "exit(42 + (input() != wanted))"),
        ("cms", "print(float(open(sys.argv[3]).read() == wanted))"),
    ],
)
def test_a_checker_works_once_its_folder_is_flattened(ws, protocol, ending):
    beside = {
        "c/main.py": f"import sys\nfrom lib.main import wanted\n{ending}",
        "c/lib/main.py": "wanted = open('data/wanted.txt').read()",
        "c/data/wanted.txt": "yes",
    }
    ws.problem(f"checker: {{program: c, protocol: {protocol}}}", beside=beside)
    assert exit_codes(ws, as_domjudge_builds_it(ws), "yes", "no") == [42, 43]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("program", "name", "source", "codes"),
    [
        (
            "node",
            "c.js",
            "process.exit(+(require('fs').readFileSync(process.argv[3]) != 'yes'))",
            [42, 43],
        ),
        (
            "python3",
            "c.py",
            "import threading; threading.Thread(target=lambda: 1 / 0).start()",
            [1, 1],
        ),
        ("python3", "c.py", "exit('partially correct (100) is not 3')", [43, 43]),
    ],
)
def test_an_exported_checker_is_read_as_it_is_here(ws, program, name, source, codes):
    need(program)
    ws.problem(f"checker: {name}", beside={name: source})
    assert exit_codes(ws, as_domjudge_builds_it(ws), "yes", "no") == codes


def test_an_interactor_works_when_only_its_run_file_is_taken(ws):
    need("gcc")
    beside = {
        "i.c": '#include <stdio.h>\n#include "lib/y.h"\nint main() { return getchar() != Y; }',
        "lib/y.h": "#define Y 'y'",
    }
    run = as_domjudge_builds_it(ws.problem("interactor: i.c", beside=beside))
    alone = run.rename(ws.root / "runjury")
    shutil.rmtree(run.parent)
    assert exit_codes(ws, alone, "yes", "no") == [42, 43]


def test_refusals(ws):
    ws.problem().write("taken/file")
    assert "exists already" in ws.refusal("export", "p", "taken")
    assert "named input" in ws.problem("io: {input: a.in}").refusal("export", "p", "out")


@pytest.mark.slow
def test_comparison_agrees_with_problemtools(tmp_path):
    need("verifyproblem")
    validator = (
        Path(importlib.util.find_spec("problemtools").origin).parent / "support/default_validator"
    )
    chance = random.Random(1)
    words = [
        "a",
        "A",
        "é",
        "É",
        "1",
        "1.0",
        "+1",
        "1.",
        "1.04",
        ".97",
        "1e0",
        "100",
        "103",
        "-0",
        "0",
        "nan",
        "1_0",
    ]
    spaces = [" ", " ", " ", "\n", "\n", "  ", "\t", "\r\n"]
    choices = [
        "case_sensitive",
        "space_change_sensitive",
        "float_absolute_tolerance 0.055",
        "float_relative_tolerance 0.035",
    ]
    accepted = 0
    for _ in range(600):
        flags = " ".join(flag for flag in choices if chance.random() < 0.4).split()
        answer = [
            chance.choice(pool) for _ in range(chance.randint(0, 3)) for pool in (words, spaces)
        ]
        output = [
            chance.choice([*(spaces if part.isspace() else words), ""])
            if chance.random() < 0.25
            else part
            for part in answer
        ]
        answer, output = "".join(answer).encode(), "".join(output).encode()
        (tmp_path / "answer").write_bytes(answer)
        command = [validator, tmp_path / "answer", tmp_path / "answer", f"{tmp_path}/", *flags]
        theirs = subprocess.run(command, input=output, capture_output=True).returncode == 42
        keys = comparison_keys(flags, tmp_path)
        tolerance = None if keys["tolerance"] == "none" else Tolerance(**keys["tolerance"])
        comparison = Comparison(keys["compare"], keys["ignore_case"], tolerance)
        ours = compare([answer].__iter__, [output].__iter__, comparison) is None
        assert ours == theirs, (flags, answer, output)
        accepted += ours
    assert 150 < accepted < 450

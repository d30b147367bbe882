"""A Kattis package must be judged as it is at home. Every package here is made up."""

import pytest

from tests.exchange.packages import (
    BASE,
    MODERN,
    SMALL_ONLY,
    cases,
    imported,
    outcomes,
    without_tests,
)
from tests.support import SUM, need

DRAFT = "problem_format_version: 2023-07-draft\ntype: scoring\n"
ROOMY = {**BASE, ".timelimit": "5"}
SCORER = """#!/bin/sh
read given; read wanted < $2
[ "$given" = "$wanted" ] && echo $4 > $3/score.txt && exit 42
[ "$given" = half ] && echo $(($4 / 2)) > $3/score.txt && exit 42
exit 43"""
HALF_ON_ONE = "a, b = map(int, input().split()); print('half' if a == 1 else a + b)"


def groups(**settings):
    """Each holds one test, whose first number is the group's own."""
    files = {}
    for number, (name, text) in enumerate(settings.items(), 1):
        folder = f"data/secret/{name.replace('_', '/')}"
        files |= {f"{folder}/testdata.yaml": text, **cases(folder, number)}
    return files


def failing_on(number):
    return f"a, b = map(int, input().split()); print(a + b + (a == {number}))"


@pytest.mark.slow
def test_each_submission_runs_in_its_language(ws):
    need("pypy3")
    files = {
        "problem.yaml": MODERN,
        "submissions/accepted/a.py": f"import __pypy__\n{SUM}",
        "submissions/accepted/b.txt": SUM,
        "submissions/accepted/c.py": SUM,
        "submissions/accepted/d.py": "print 3",
        "submissions/accepted/e/start.py": "import lib.work",
        "submissions/accepted/e/lib/work.py": SUM,
        "submissions/submissions.yaml": """
            accepted/b.txt: {language: python3}
            accepted/c.py: {language: python3numpy}
            accepted/d.py: {language: python2}
            accepted/e: {entrypoint: start.py}""",
    }
    ws.files("pack", {**ROOMY, **files})
    assert "accepted/d.py was left out" in "".join(ws.json("import", "pack")["notes"])
    languages = {r["solution"]: r["language"] for r in ws.json("run", code=0)["results"]}
    assert languages == {"a.py": "pypy", "b.txt": "pypy", "c.py": "python", "e": "pypy"}
    assert ws.submit(SUM, problem="pack")["language"] == "pypy"


def test_a_missing_pypy_is_named(ws):
    ws.write("judge.yaml", "languages: {pypy: {program: no-such-pypy}}")
    ws.files("pack", ROOMY)
    assert "PyPy, which is missing" in "".join(ws.json("import", "pack")["notes"])
    assert [(r["language"], r["verdict"]) for r in ws.json("run")["results"]] == [("python", "AC")]


@pytest.mark.parametrize(
    ("secret", "a", "b"),
    [
        ("on_reject: continue", "accept_score: 30", "range: 0 70"),
        ("on_reject: continue", "", ""),  # each inherits a range that is the whole problem's
        ("on_reject: break", "accept_score: 30", "accept_score: 70"),
    ],
)
def test_a_legacy_validator_that_gives_scores(ws, secret, a, b):
    files = {
        "problem.yaml": "type: scoring\nvalidation: custom score",
        "output_validators/v/run": SCORER,
        "data/testdata.yaml": "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
        "data/sample/testdata.yaml": "output_validator_flags: 40",
        "data/secret/testdata.yaml": secret,
        **groups(a=f"output_validator_flags: 30\n{a}", b=f"output_validator_flags: 70\n{b}"),
        "submissions/partially_accepted/half.py": HALF_ON_ONE,
    }
    imported(ws, {**without_tests(ROOMY), **files})
    assert outcomes(ws) == {"a.py": "AC 100/100", "half.py": "PA 85/100"}


@pytest.mark.parametrize("score", [0, 1, 40])
def test_the_scores_of_a_validator_do_not_count_in_a_pass_fail_problem(ws, score):
    files = {
        "problem.yaml": f"validation: custom score\nvalidator_flags: '{score}'",
        "output_validators/v/run": SCORER,
        "submissions/accepted/half.py": HALF_ON_ONE,
        "submissions/wrong_answer/w.py": "print(22)",
    }
    imported(ws, {**ROOMY, **files})
    verdicts = {r["solution"]: r["verdict"] for r in ws.json("run", code=0)["results"]}
    assert verdicts == {"a.py": "AC", "half.py": "AC", "w.py": "WA"}


def test_a_sample_is_not_ignored_if_judging_stops_there(ws):
    files = {
        "problem.yaml": "type: scoring\ngrading: {accept_score: 7}",
        "data/testdata.yaml": "grader_flags: ignore_sample",
        "submissions/wrong_answer/w.py": "print(22)",
    }
    imported(ws, {**ROOMY, **files})
    assert outcomes(ws) == {"a.py": "AC 7/7", "w.py": "WA 0/7"}


@pytest.mark.parametrize(
    ("settings", "score"),
    [
        ({"a": "accept_score: 3", "b": "accept_score: 7", "c": "range: 0 1"}, "3/11"),
        (
            {
                "a": "scoring: {score: 10}",
                "b": "scoring: {score: 20}",
                "c": "scoring: {score: 70, require-pass: secret/b}",
            },
            "10/100",
        ),
        ({"a": "scoring: {score: 10}", "b": "", "c": ""}, "55/100"),
        ({"a": "scoring: {score: 60}", "b": "", "c": "require-pass: [secret/b/2]"}, "60/100"),
        ({"a": "", "b": "scoring: {aggregation: sum}", "b_c": ""}, "75/100"),
    ],
)
def test_the_groups_of_a_draft(ws, settings, score):
    files = {
        "problem.yaml": DRAFT + "limits: {time_limit: 5}",
        "submissions/rejected/w.py": failing_on(2),
    }
    imported(ws, {**files, **groups(**settings)})
    assert outcomes(ws) == {"w.py": f"WA {score}"}


def test_programs_find_their_files(ws):
    validator = "#!/bin/sh\nread x; read y < $2; [ $x = $y ] && exit $(cat code.txt); exit 43"
    files = {
        "problem.yaml": "validation: custom\nlimits: {validation_time: 90}",
        "output_validators/v/build": "#!/bin/sh\ncp source made",
        "output_validators/v/source": validator,
        "output_validators/v/code.txt": "42",
        "input_validators/i/i.py": "exit(42 + (input() == open('banned.txt').read()))",
        "input_validators/i/banned.txt": "0 0",
        "include/python3/main.py": "import solution; print(solution.f(open('sign.txt').read()))",
        "include/python3/sign.txt": "+",
        "submissions/accepted/a.py": "def f(sign): return eval(input().replace(' ', sign))",
        "submissions/wrong_answer/two/solution.py": "from other import f",
        "submissions/wrong_answer/two/other.py": "def f(sign): return 3",
    }
    (ws.files("pack", {**ROOMY, **files}) / "output_validators/v/run").symlink_to("made")
    assert imported(ws, {})["checker"]["time_limit"] == "90s"
    assert ws.verdicts(code=0) == {"a.py": "AC", "two": "WA"}
    assert "invalid input" in ws.refusal("add-test", "pack", stdin="0 0\n")
    ws.judge("add-test", "pack", stdin="0 1\n")


def test_a_map_of_flags_picks_its_validator(ws):
    files = {
        "problem.yaml": "validation: custom",
        "output_validators/spare.py": "exit(42)",
        "output_validators/least.py": "import sys; exit(42 + (int(input()) < int(sys.argv[4])))",
        "data/sample/testdata.yaml": "output_validator_flags: {name: least, flags: 3}",
        "data/secret/testdata.yaml": "output_validator_flags: {least.py: 22}",
        "submissions/wrong_answer/w.py": SMALL_ONLY,
    }
    imported(ws, {**ROOMY, **files})
    assert ws.verdicts(code=0) == {"a.py": "AC", "w.py": "WA"}


def test_what_is_left_out_is_named(ws):
    files = {
        "problem.yaml": "author: Nobody\nlimits: {code: 1}",
        "attachments/tool.py": "",
        "data/invalid_input/1.in": "",
        "data/secret/testdata.yaml": "acept_score: 1",
        "include/cobol/a.cob": "",
        "submissions/loose.py": "",
    }
    ws.files("pack", {**ROOMY, **files})
    notes = "\n".join(ws.json("import", "pack")["notes"])
    for word in ("code", "acept", "cobol", "loose.py"):
        assert word in notes
    folder = ws.root / "problems/pack"
    assert "Nobody" in (folder / "problem.yaml").read_text()
    assert all(
        (folder / name).exists() for name in ("attachments/tool.py", "checks/invalid-input/1.in")
    )


def test_what_is_left_out_of_a_package_is_named(ws):
    files = {
        "problem.yaml": "validation: custom",
        "output_validators/README.md": "",
        "output_validators/v.py": "exit(42)",
        "data/secret/4.IN": "",
        "submissions/accepted/prints.py": "print 3",
        "submissions/accepted/reads.py": "print(raw_input())",
    }
    ws.files("pack", BASE | files)
    notes = "\n".join(ws.json("import", "pack", code=0)["notes"])
    assert "data/secret/4.IN" in notes and notes.count("its language is python2") == 2
    assert outcomes(ws) == {"a.py": "AC 100/100"}


SLOW_SUM = "import time\nwhile time.process_time() < 0.6: pass\n" + SUM


@pytest.mark.slow
def test_the_fastest_accepted_submission_that_passes_becomes_the_reference(ws):
    accepted = {"a.py": SLOW_SUM, "b.py": "print(3)", "c.py": SUM}
    files = {f"submissions/accepted/{name}": code for name, code in accepted.items()}
    assert imported(ws, {**ROOMY, **files})["reference"] == "c.py"


def import_notes(ws, files):
    ws.files("pack", {**ROOMY, **files})
    return ws.json("import", "pack")["notes"]


def test_a_checker_that_crashes_while_the_reference_is_chosen_gets_a_note(ws):
    files = {
        "problem.yaml": "name: Sum\nvalidation: custom",
        "output_validators/check.py": "1 / 0",
        "submissions/accepted/b.py": SUM,
    }
    assert any("judge error while choosing" in note for note in import_notes(ws, files))


@pytest.mark.parametrize("others", [{}, {"submissions/accepted/b.py": SUM}])
@pytest.mark.parametrize("validation", ["custom", "custom interactive"])
def test_an_output_validator_that_does_not_compile_gets_one_note(ws, validation, others):
    files = {
        "problem.yaml": f"name: Sum\nvalidation: {validation}",
        "output_validators/check.py": "def broken(",
    }
    [note] = [note for note in import_notes(ws, files | others) if "check.py" in note]
    assert note.startswith("check.py does not compile here")
    assert "SyntaxError" in ws.judge("run", "pack", code=3).stdout


def test_an_input_validator_with_the_name_of_the_checker_is_named_for_its_role(ws):
    files = {
        "problem.yaml": "name: Sum\nvalidation: custom",
        "output_validators/validator.py": "exit(42)",
        "input_validators/validator.py": "exit(42)",
    }
    [validator] = imported(ws, {**ROOMY, **files})["validator"]
    assert validator["program"] == "input-validator.py"


def test_a_model_solution_stays_the_reference_however_slow(ws):
    files = {
        "problem.yaml": MODERN,
        "submissions/accepted/b.py": SLOW_SUM,
        "submissions/submissions.yaml": "accepted/b.py: {model_solution: true}",
    }
    assert imported(ws, {**ROOMY, **files})["reference"] == "b.py"

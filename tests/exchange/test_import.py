"""Every package here is made up for these tests."""

import shutil
import stat
import zipfile

import pytest

from tests.exchange.packages import BASE, MODERN, SMALL_ONLY, cases, imported, without_tests
from tests.support import SUM, burn


def test_loose_tests_in_a_zip_with_a_wrapper(ws):
    ws.files(
        "z", {"wrap/input/input1.txt": "1 2", "wrap/output/output1.txt": "3", "__MACOSX/._x": ""}
    )
    shutil.make_archive(ws.root / "My Tests", "zip", ws.root / "z")
    assert ws.json("import", "My Tests.zip")["id"] == "my-tests"
    assert ws.submit(SUM, problem="my-tests")["verdict"] == "AC"
    assert "exists already" in ws.refusal("import", "My Tests.zip")


@pytest.mark.slow
def test_folders_promise_verdicts(ws):
    submissions = {
        "wrong_answer/a.py": SMALL_ONLY,
        "time_limit_exceeded/a.py": "while True: pass",
        "run_time_error/a.py": "1/0",
        "accepted/multi/a_start.py": "import lib",
        "accepted/multi/lib.py": f"import supplied\n{SUM}",
        "accepted/old.py": "#!/usr/bin/python2\nprint 3",
    }
    files = {f"submissions/{name}": source for name, source in submissions.items()}
    imported(ws, {**BASE, **files, "include/python3/supplied.py": ""})
    assert sorted(ws.verdicts(code=0).values()) == ["AC", "AC", "RE", "TLE", "WA"]
    ws.write("solutions/pack/wrong_answer-a.py", SUM)
    ws.judge("run", code=1)


@pytest.mark.parametrize(
    ("flags", "output", "verdict"),
    [
        ("", "YES  1.0", "AC"),
        ("", "yes 1", "WA"),
        ("case_sensitive", "YES 1.0", "WA"),
        ("space_change_sensitive", "YES  1.0", "WA"),
        ("space_change_sensitive float_absolute_tolerance 0.1", "YES 1.05", "AC"),
        ("float_relative_tolerance 1e-3", "yes 1.01", "WA"),
    ],
)
def test_default_validator_flags_of_a_group(ws, flags, output, verdict):
    group = {"data/secret/testdata.yaml": f"output_validator_flags: {flags}"}
    imported(ws, {**BASE, **group, "data/secret/1.ans": "yes 1.0\n"})
    assert ws.test(f"print({output!r})", "--test", "secret/*", problem="pack")["verdict"] == verdict


@pytest.mark.parametrize(
    ("spec", "limit"),
    [("limits: {time_multiplier: 6}", 2), (MODERN + "limits: {time_resolution: 0.4}", 0.8)],
)
def test_the_time_limit_is_inferred(ws, spec, limit):
    files = {**BASE, "problem.yaml": spec, "submissions/accepted/a.py": burn(0.21) + SUM}
    del files[".timelimit"]
    assert imported(ws, files)["time_limit"] == limit


def test_validators_with_build_scripts_arguments_and_constants(ws):
    files = {
        "problem.yaml": MODERN + "constants: {most: 50}",
        "output_validator/build": "#!/bin/sh\necho 'read x; [ $x -gt $4 ] && exit 42; exit 43' > run",
        "data/secret/1.yaml": "output_validator_args: ['10']",
        "data/sample/test_group.yaml": "output_validator_args: ['0']",
        "input_validators/v.py": "exit(42 if int(input().split()[0]) <= {{most}} else 43)",
        "submissions/wrong_answer/five.py": "print(5)",
        "submissions/submissions.yaml": "wrong_answer/{five,six}.py: {sample: {permitted: [AC]}}",
    }
    imported(ws, {**BASE, **files})
    assert ws.verdicts(code=0) == {"a.py": "AC", "five.py": "WA"}
    assert "invalid input" in ws.refusal("add-test", "pack", stdin="51 1\n")


def test_an_interactive_package(ws):
    interactor = (
        "import sys; print(open(sys.argv[1]).read(), flush=True); exit(42 + (input() == '0'))"
    )
    files = {
        "problem.yaml": "validation: custom interactive",
        "output_validators/i/i.py": interactor,
        "submissions/wrong_answer/zero.py": "print(0)",
    }
    imported(ws, {**BASE, **files})
    assert ws.verdicts(code=0) == {"a.py": "AC", "zero.py": "WA"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("secret", "groups", "score"),
    [
        ("on_reject: continue", ["grader_flags: min\naccept_score: 30"] * 3, 60),
        ("on_reject: break", ["grader_flags: min\naccept_score: 30"] * 3, 30),
        ("on_reject: continue", ["accept_score: 5"] * 3, 25),
        ("on_reject: continue", ["on_reject: break"] * 3, 4),  # 11 comes before 2, and fails
        ("on_reject: continue\ngrader_flags: avg\naccept_score: 6", [""] * 3, 5),
    ],
)
def test_legacy_groups_keep_their_scores(ws, secret, groups, score):
    files = {
        **without_tests(BASE),
        "problem.yaml": "type: scoring",
        "data/testdata.yaml": "grader_flags: ignore_sample",
        "data/secret/testdata.yaml": f"grader_flags: sum\n{secret}"
        if "avg" not in secret
        else secret,
        "submissions/partially_accepted/small.py": SMALL_ONLY,
    }
    for number, (settings, tests) in enumerate(zip(groups, [(1, 3), (2, 11), (4, 5)], strict=True)):
        files |= {
            f"data/secret/g{number}/testdata.yaml": settings,
            **cases(f"data/secret/g{number}", *tests),
        }
    imported(ws, files)
    assert ws.scores()["small.py"] == score


def test_modern_groups_with_requirements_and_links(ws):
    files = {
        **without_tests(BASE),
        "problem.yaml": MODERN + "type: scoring",
        "data/secret/a/test_group.yaml": "max_score: 20\nrequire_pass: sample",
        "data/secret/b/test_group.yaml": "max_score: 60\nscore_aggregation: sum",
        "data/secret/c/test_group.yaml": "max_score: 20\nrequire_pass: [secret/b]",
        **cases("data/secret/a", 1),
        **cases("data/secret/b", 2, 3, 14),
        "submissions/rejected/small.py": SMALL_ONLY,
        "submissions/submissions.yaml": "rejected/*: {score: 60}",
    }
    for name in ("1.in", "1.ans"):
        (ws.files("pack", files) / "data/secret/c" / name).symlink_to(f"../a/{name}")
    imported(ws, {})
    assert ws.scores() == {"a.py": 100, "small.py": 60}
    assert len(ws.json("list")["problems"][0]["tests"]) == 5


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"problem.yaml": MODERN + "type: submit-answer"}, "submit-answer"),
        ({"data/secret/testdata.yaml": "grading: custom"}, "custom grader"),
        ({"problem.yaml": "type: scoring\ngrading: {objective: min}"}, "better when lower"),
        ({"problem.yaml": MODERN, "data/secret/1.yaml": "args: [x]"}, "arguments"),
        ({"problem.yaml": "validator_flags: odd"}, "no flag 'odd'"),
        ({"problem.yaml": "name: a\nlimits: {memory: much}"}, "pack/problem.yaml:2"),
        ({"problem.yaml": "type: scorring"}, "Did you mean 'scoring'?"),
        ({"output_validator/v.py": ""}, "does not use"),
        ({"data/secret/2.in": ""}, "pack/data/secret/2.in"),
    ],
)
def test_what_cannot_be_kept_is_refused_whole(ws, files, words):
    ws.files("pack", {**BASE, **files})
    assert words in ws.refusal("import", "pack")


def test_nothing_leads_out_of_a_package(ws):
    outside = ws.write("outside", "3")
    (ws.files("pack", BASE) / "data/secret/x").symlink_to(outside)
    assert "leaves the package" in ws.refusal("import", "pack")
    link = zipfile.ZipInfo("1.out")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    for entry in ("../escaped.out", f"{ws.root}/escaped.out", link):
        with zipfile.ZipFile(ws.root / "a.zip", "w") as archive:
            archive.writestr("1.in", "")
            archive.writestr(entry, str(outside))
        assert "a.zip" in ws.refusal("import", "a.zip")


@pytest.mark.slow
def test_an_archive_that_is_too_large_is_not_unpacked(ws):
    with zipfile.ZipFile(ws.root / "large.zip", "w") as archive:
        archive.writestr("1.in", "x")
        archive.filelist[0].file_size = 9 << 30
    assert "8 GiB" in ws.refusal("import", "large.zip")
    with zipfile.ZipFile(ws.root / "many.zip", "w") as archive:
        for number in range(100_001):
            archive.writestr(str(number), "")
    assert "100,000 files" in ws.refusal("import", "many.zip")


def test_what_lies_beside_loose_tests_is_named(ws):
    ws.files("loose", {"1.in": "", "1.out": "", "problem.yaml": "", "check.py": ""})
    assert "left out: check.py, problem.yaml" in ws.json("import", "loose", code=0)["notes"]


def test_a_stated_default_validation_leaves_an_output_validator_out(ws):
    files = {"problem.yaml": "validation: default", "output_validators/v.py": "exit(43)"}
    ws.files("pack", {**BASE, **files})
    done = ws.judge("import", "pack")
    assert "output_validators" in done.stdout + done.stderr
    assert "checker" not in (ws.root / "problems/pack/problem.yaml").read_text()

"""Every file in a folder of tests is used or mentioned, and so is every glob of a spec."""

import warnings

import pytest

import judge
from tests.support import SUM


def loaded(ws, name="t"):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return judge.load_problem(name, ws.root), "\n".join(str(each.message) for each in caught)


@pytest.mark.parametrize(
    ("data", "answer", "name"),
    [
        ("input_large.txt", "output_large.txt", "large"),
        ("inputA.txt", "outputA.txt", "A"),
        ("inputbig.txt", "outputbig.txt", "big"),
        ("Input (2).txt", "Output (2).txt", "(2)"),
        ("bigInput.txt", "bigOutput.txt", "big"),
        ("in_max.txt", "expected_max.txt", "max"),
        ("input2.txt", "expected_output2.txt", "2"),
        ("case-in-a.txt", "case-out-a.txt", "case-a"),
        ("big.input", "big.expected", "big"),
        ("input/input_max.txt", "output/output_max.txt", "max"),
        ("in/input_a.txt", "out/input_a.txt", "input_a"),
        ("2.inp.txt", "2.out.txt", "2"),
        ("002.dat", "002.ans", "002"),
        ("test2.txt", "test2_ans.txt", "test2"),
        ("sum.in", "sum.ok", "sum"),
        ("Test02/SUM.INP", "Test02/SUM.OUT", "Test02/SUM"),
        ("Test02/SUM.INP", "Test02/sum.out", "Test02/SUM"),
        ("edge/input.txt", "edge/output.txt", "edge/test"),
        ("edge/stdin", "edge/stdout", "edge"),
        ("2/input.txt", "2/expected.txt", "2"),
    ],
)
def test_names_with_words_in_them(ws, data, answer, name):
    ws.files("t", {data: "in", answer: "out", "1.in": "", "1.out": ""})
    problem, said = loaded(ws)
    (test,) = (each for each in problem.tests if each.name != "1")
    assert (test.name, test.input.read_text(), test.answer.read_text(), said) == (
        name,
        "in",
        "out",
        "",
    )


@pytest.mark.parametrize(
    "strays",
    [
        ["case2.question"],
        ["input_large.txt"],
        ["input.h", "output.h"],
        ["a.txt", "a.out"],
        ["notes2.txt", "notes2_result.txt"],
        ["deep/x.bin"],
        ["1.sol"],
    ],
)
def test_a_file_that_is_no_test_is_mentioned(ws, strays):
    ws.files("t", dict.fromkeys(["1.in", "1.out", *strays], ""))
    problem, said = loaded(ws)
    assert [test.name for test in problem.tests] == ["1"]
    assert [name for name in strays if name not in said] == []


def test_ok_wins_over_what_a_program_left_behind(ws):
    ws.files("t", {"a.in": "", "a.ok": "right", "a.out": "stale"})
    problem, said = loaded(ws)
    assert problem.tests[0].answer.read_text() == "right" and "a.out" in said


def test_two_namings_with_one_name_are_both_run(ws):
    ws.files("t", dict.fromkeys(["big.in", "big.out", "input_big.txt", "output_big.txt"], ""))
    assert [test.name for test in loaded(ws)[0].tests] == ["big", "input_big.txt"]


def test_download_marks_the_spec_and_the_solution_need_no_mention(ws):
    marks = ["input1.txt:Zone.Identifier", "output1.txt\uf03aZone.Identifier"]
    ws.files(".", {"input1.txt": "1 2", "output1.txt": "3", "a.py": SUM})
    ws.write("c.py", "import sys; sys.exit(open(sys.argv[2]).read().split() != ['3'])")
    ws.files(".", {"problem.yaml": "checker: c.py", **dict.fromkeys(marks, "[ZoneTransfer]")})
    assert ws.judge("submit", ".", "a.py").stderr == ""


def test_many_unused_files_are_counted_and_listed_on_request(ws):
    ws.problem().files("testcases/p", {f"note{n}.md": "" for n in range(30)})
    ws.write("a.py", SUM)
    assert "and 18 more" in ws.judge("submit", "p", "a.py").stderr
    assert ws.judge("submit", "p", "a.py", "-v").stderr.count(".md") == 30


@pytest.mark.parametrize(
    "spec",
    [
        "expect: {'typo*': WA}",
        "expect: {a.py: {rules: [{tests: 'typo*', permitted: AC}]}}",
        "subtasks: [{name: s, points: 1, tests: [1, 'typo*']}]",
        "overrides: [{tests: 'typo*', ignore_case: true}]",
        "validator: {program: v.py, tests: 'typo*'}",
        "languages: {'typo*': pypy}",
    ],
)
def test_a_glob_that_fits_nothing_gets_a_warning(ws, spec):
    ws.problem(spec, solutions={"a.py": SUM}, beside={"v.py": ""})
    assert "'typo*' under" in loaded(ws, "p")[1]
    ws.problem(spec.replace("typo", ""))
    assert loaded(ws, "p")[1] == ""


def test_a_malformed_format_stops_only_what_needs_it(ws):
    ws.problem("title: x\ninput: 'n: 1...'", solutions={"reference.py": SUM})
    assert "problem.yaml:2" in loaded(ws, "p")[1]
    assert "problem.yaml:2" in ws.judge("run").stderr
    for command in ("add-test p", "audit", "generate", "stress p solutions/p/reference.py"):
        assert ws.refusal(*command.split(), stdin="1\n").count("problem.yaml:2") == 1


@pytest.mark.parametrize("domain", ["0 | 1…5", "1...3|7", "[1..100]", "[1-100]", "[a..z]{3}"])
def test_a_range_is_never_read_as_words_or_letters(ws, domain):
    ws.problem(f"input: 'n: 1..5, x: {domain}'")
    assert "input format" in loaded(ws, "p")[1]


@pytest.mark.parametrize("domain", ["1|2|3", "1-0|0-1", "...|..x", "[0-9]{2}", "[.#]{3}", "[1-9]"])
def test_words_and_letters_may_still_look_odd(ws, domain):
    assert loaded(ws.problem(f"input: 'x: {domain}'"), "p")[1] == ""


@pytest.mark.parametrize(
    "tighter",
    [
        {"v.py": "exit(int(input()) > 10)"},
        {"problem.yaml": "input: 'n: 1..10'\ngenerate: {top: g.py}"},
    ],
)
def test_generated_tests_are_held_to_changed_rules(ws, tighter):
    beside = {"g.py": "print(500)", "v.py": "exit(int(input()) > 1000)"}
    ws.problem("validator: v.py\ngenerate: {top: g.py}", {}, {"reference.py": SUM}, beside)
    ws.judge("run")
    ws.files("problems/p", tighter)
    for command in ("run", "submit p solutions/p/reference.py", "export p out", "generate"):
        assert "the generated test top is invalid" in ws.refusal(*command.split())


def test_looser_rules_write_no_test_again_and_stored_tests_are_checked(ws):
    ws.problem(
        "generate: {top: g.py}", solutions={"reference.py": SUM}, beside={"g.py": "print(5)"}
    )
    ws.judge("generate")
    ws.write("problems/p/problem.yaml", "input: 'n: 1..9'\ngenerate: {top: g.py}")
    done = ws.judge("generate")
    assert "0 tests written" in done.stdout and "the test 1 is invalid" in done.stderr


@pytest.mark.parametrize("spec", ["name: Sum", ""])
@pytest.mark.parametrize("words", [["run", "pkg"], ["-C", "pkg", "run"]])
def test_a_kattis_package_is_sent_to_import(ws, spec, words):
    ws.files("pkg", {"problem.yaml": spec, "data/secret/1.in": "", "data/secret/1.ans": ""})
    message = ws.refusal(*words)
    assert "Kattis package" in message and "judge import" in message

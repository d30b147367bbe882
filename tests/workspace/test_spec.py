import codecs
import json

import jsonschema
import pytest
import yaml

import judge
from judge.model.checking import Tolerance
from judge.workspace import program_spec, scoring_spec, spec, text
from tests.support import ROOT, SUM

SCHEMA = json.loads((ROOT / "docs/problem.schema.json").read_text())


def load(ws, source):
    return judge.load_problem("p", ws.problem(source).root)


def test_an_empty_spec_has_the_defaults(ws):
    assert load(ws, "").limits == (2, 256 << 20, 64 << 20)


def test_values_are_read_as_the_schema_says(ws):
    problem = load(
        ws,
        """
        title: NO
        tolerance: 1e-6
        time_limit: 1500ms
        memory_limit: 1GB
        language_limits: {python: {time: 3x+2, memory: 2x+32}, java: {time: 5s}, go: {time: +1}}
        subtasks: [{name: 010, points: 100, tests: 1}]
        """,
    )
    assert (problem.title, problem.scoring.subtasks[0].name) == ("NO", "010")
    assert problem.checking.comparison.tolerance == Tolerance(1e-6, 1e-6)
    assert problem.limits_for("python")[:2] == (6.5, 2080 << 20)
    assert [problem.limits_for(each).time_s for each in ("java", "go", "c")] == [5, 2.5, 1.5]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("time_limt: 1", "Did you mean 'time_limit'?"),
        ("title: again", "appears twice"),
        ("time_limit: -1", "such as 2, 1.5s"),
        ("time_limit: .nan", "cannot read"),
        ("time_limit: [1]", "a single value"),
        ("memory_limit: lots", "such as 256"),
        ("compare: token", "Did you mean 'tokens'?"),
        ("ignore_case: maybe", "true or false"),
        ("language_limits: {pyhton: {time: 2x}}", "Did you mean 'python'?"),
        ("language_limits: {python: {time: 0x}}", "a factor"),
        ("checker: nothing.py", "no 'nothing.py'"),
        ("reference: nothing.py", "no solution"),
        ("io: {input: ../a}", "plain file name"),
        ("expect: {a.py: WRONG}", "unknown value"),
        ("generate: {../a: problem.yaml}", "not a usable test name"),
        ("subtasks: [{name: a, points: 1, tests: x}]", "has no tests"),
        ("subtasks: [{name: a, points: 1, tests: 1, requires: a}]", "a cycle"),
        ("subtasks: [{name: a, points: 1, tests: 1, requires: b}]", "no subtask"),
        ("subtasks: [{name: a, tests: 1}]", "'points' is missing"),
        ("source: a: b", "not valid YAML"),
        ("source: *x", "unknown alias"),
        ("source: \x01", "control character"),
        ("source: " + "[" * 30 + "]" * 30, "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_with_its_line(ws, line, words):
    with pytest.raises(judge.UsageError) as caught:
        load(ws, f"title: x\n{line}\n")
    assert "problem.yaml:2: " in str(caught.value)
    assert words in str(caught.value)


def test_huge_specs_are_refused(ws):
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 30)]
    assert "aliases" in ws.problem("\n".join(["l0: &l0 [x]", *levels])).refusal("run")
    assert "problem.yaml:1" in ws.problem("[" * 500_000).refusal("list")
    assert "1 MiB" in ws.problem("#" * (1 << 20) + "\n").refusal("list")


@pytest.mark.parametrize(
    ("data", "answer", "name"),
    [
        ("1.IN", "1.ans", "1"),
        ("01", "01.a", "01"),
        ("I.1", "O.1", "1"),
        ("input1.txt", "output1.txt", "1"),
        ("input/input00.txt", "output/output00.txt", "00"),
        ("in/big.txt", "out/big.txt", "big"),
        ("task.g1-2.in", "task.g1-2.sol", "task.g1-2"),
        ("task.in.1a", "task.out.1a", "task.1a"),
        ("a b/[한].in", "a b/[한].out", "a b/[한]"),
    ],
)
def test_namings_of_tests(ws, data, answer, name):
    clutter = dict.fromkeys(
        [".DS_Store", "2.in~", "#3.in#", "__MACOSX/4.in", "a.out", "Makefile"], ""
    )
    ws.files("t", {data: "in", answer: "out", **clutter})
    with pytest.warns(RuntimeWarning, match="not used: Makefile, a.out$"):
        (test,) = judge.load_problem("t", ws.root).tests
    assert (test.name, test.input.read_text(), test.answer.read_text()) == (name, "in", "out")


def test_order_is_natural_with_samples_first(ws):
    ws.problem(tests=dict.fromkeys(["10", "2", "a/1", "sample-10", "sample-2"], ("", "")))
    names = [test.name for test in judge.load_problem("p", ws.root).tests]
    assert names == ["sample-2", "sample-10", "2", "10", "a/1"]


@pytest.mark.parametrize("lone", ["3.in", "3.out", "input3.txt", "07"])
def test_half_a_test_is_an_error(ws, lone):
    ws.problem(solutions={"a.py": SUM}).write(f"testcases/p/{lone}")
    assert f"testcases/p/{lone}" in ws.refusal("run")


def test_no_tests_is_an_error_and_an_empty_answer_is_not(ws):
    assert "testcases/p" in ws.problem(tests={}, solutions={"a.py": SUM}).refusal("run")
    ws.problem(tests={"4": ("1 2", "")}, solutions={"quiet.py": ""})
    assert ws.verdicts() == {"a.py": "WA", "quiet.py": "AC"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_windows_files_give_the_clean_result(ws, encoding):
    def saved(source):
        return source.replace("\n", "\r\n").encode(encoding)

    echo = saved("import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read().upper())\n")
    test = saved("a" * 40 + "\n한\n"), saved("A" * 40 + "\n한\n")
    ws.problem(saved("compare: exact\n"), {"1": test}, {"a.py": echo})
    before = ws.snapshot()
    assert ws.verdicts() == {"a.py": "AC"}
    assert ws.snapshot() == before


def test_cleaning_works_across_chunks(ws):
    path = ws.write("big", codecs.BOM_UTF8 + b"ab\r\n" * 200_000 + b"\r")
    assert text.read_test_file(path, load(ws, "")) == b"ab\n" * 200_000 + b"\r"


def test_lines_may_end_in_cr_alone():
    assert text.clean(b"a\rb\r") == b"a\nb\n"
    assert text.clean(b"a\rb\n") == b"a\rb\n"


def test_raw_hands_files_over_as_they_are(ws):
    ws.problem("raw: true", {"1": (b"a\r\n", "3")})
    assert ws.submit("print(len(open(0, 'rb').read()))")["verdict"] == "AC"


def test_the_schema_and_the_manual_have_the_loaders_keys():
    loader = {
        "checker": program_spec.CHECKER_KEYS,
        "validator": program_spec.VALIDATOR_KEYS,
        "override": spec.OVERRIDE_KEYS,
        "subtask": scoring_spec.SUBTASK_KEYS,
        "rule": scoring_spec.RULE_KEYS,
        "expectation": scoring_spec.EXPECTATION_KEYS,
    }
    assert set(SCHEMA["properties"]) == set(spec.KEYS)
    for name, keys in loader.items():
        assert set(SCHEMA["$defs"][name]["properties"]) == set(keys)
    assert SCHEMA["$defs"]["verdicts"]["anyOf"][0]["enum"] == list(scoring_spec.EXPECTABLE)
    manual = (ROOT / "docs/spec.md").read_text()
    assert [key for key in spec.KEYS if f"`{key}`" not in manual] == []


def test_the_schema_takes_every_bundled_spec_and_refuses_a_bad_one():
    for path in [*ROOT.glob("problems/*/problem.yaml"), *ROOT.glob("judge/**/problem.yaml")]:
        jsonschema.validate(yaml.safe_load(path.read_text()), SCHEMA)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"time_limit": "soon"}, SCHEMA)


def test_two_namings_never_hide_each_other(ws):
    ws.problem(solutions={"a.py": SUM}).files("testcases/p", {"input1.txt": "", "output1.txt": ""})
    assert "is the same test as" in ws.refusal("run")

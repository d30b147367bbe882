"""Rows that are too deep, and options that a problem has no use for."""

import json

import pytest

from tests.datasets.test_sets import batch, lines, packed

GOOD = {"id": "good", "tests": [{"input": "", "output": "3"}]}
SAMPLES = [{"task_id": name, "code": "print(3)"} for name in ("good", "deep")]


def deep_rows(deep):
    call = {"question_id": "deep", "metadata": '{"func_name": "f"}'}
    rows = [
        {"id": "deep", "input_output": deep},
        {"question_id": "deep", "public_test_cases": "[]", "private_test_cases": packed(deep)},
        call | {"public_test_cases": [{"input": deep, "output": "1"}]},
        call | {"public_test_cases": [{"input": "1", "output": deep}]},
        {"id": "deep", "compare": "json", "tests": [{"input": "", "output": deep}]},
    ]
    return ['{"id": "deep", "tests": ' + deep + "}", *map(json.dumps, rows)]


@pytest.mark.parametrize("depth", [300, 200_000])
@pytest.mark.parametrize("shape", ["{}\n{}\n", "[{}, {}]"])
def test_a_deep_problem_is_named_and_the_others_are_judged(ws, shape, depth):
    ws.write("s.jsonl", lines(SAMPLES))
    for row in deep_rows("[" * depth + "]" * depth):
        ws.write("p.jsonl", shape.format(row, json.dumps(GOOD)))
        results, _, said = batch(ws, code=2)
        assert [each["verdict"] for each in results] == ["AC", "SKIP"]
        assert "nested more than 200 deep" in said


@pytest.mark.parametrize(
    "shape", ['{"0": DEEP, "good": ["print(3)"]}', '[{"task_id": DEEP}, GOOD]']
)
def test_a_deep_sample_is_named_and_the_others_are_judged(ws, shape):
    ws.write("p.jsonl", lines([GOOD]))
    deep = "[" * 100_000 + "]" * 100_000
    ws.write("s.jsonl", shape.replace("DEEP", deep).replace("GOOD", json.dumps(SAMPLES[0])))
    results, _, said = batch(ws, code=2)
    assert [each["verdict"] for each in results] == ["SKIP", "AC"]
    assert "entry 1: its JSON is nested more than 200 deep" in said


@pytest.mark.parametrize("option", ["--compare=exact", "--ignore-case", "--tolerance=0.1"])
def test_a_comparison_that_a_checker_overrules_gets_a_warning(ws, option):
    ws.files(".", {"p.jsonl": lines([GOOD]), "s.jsonl": lines(SAMPLES[:1]), "c.py": ""})
    assert "no effect" not in batch(ws, option)[2]
    ws.write("p.jsonl", lines([GOOD | {"checker": "c.py"}]))
    assert f"{option.split('=')[0]} has no effect" in batch(ws, option)[2]


def test_a_huge_number_in_an_array_is_refused_but_a_text_of_digits_is_not(ws):
    digits = "9" * 200_001
    ws.write("s.jsonl", lines(SAMPLES[:1]))
    rows = json.dumps([GOOD | {"title": '\\"' * 40_000 + digits, "source": "NUMBER"}])
    ws.write("p.jsonl", rows)
    assert batch(ws)[1]["verdicts"] == {"AC": 1}
    ws.write("p.jsonl", rows.replace('"NUMBER"', digits))
    assert "200,000 digits" in ws.refusal("batch", "p.jsonl", "s.jsonl", "--out", "out")


def test_a_warning_about_a_row_is_shown_with_its_line(ws):
    row = GOOD | {"checker": "c.py", "compare": "exact"}
    ws.files(".", {"p.jsonl": lines([row]), "s.jsonl": lines(SAMPLES[:1]), "c.py": "print('ok')"})
    said = batch(ws, code=None)[2]
    assert any("p.jsonl:1" in line and "compare" in line for line in said.splitlines()), said


def test_a_unicode_line_separator_may_stand_in_a_json_string(ws):
    text = '"a\u2028b"'
    tests = [{"input": text, "output": text}]
    row = {"question_id": "q", "metadata": '{"func_name": "f"}', "public_test_cases": tests}
    ws.write("p.jsonl", lines([row]))
    ws.write("s.jsonl", lines([{"task_id": "q", "code": "def f(text): return text"}]))
    assert batch(ws)[1]["verdicts"] == {"AC": 1}

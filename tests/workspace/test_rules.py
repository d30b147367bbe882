"""The general rules that docs/spec.md states for the names and the bytes of test files."""

from pathlib import Path

import pytest

from judge.model.errors import UsageError
from judge.workspace import generated, text
from judge.workspace.discovery import pair_files


def paired(*paths):
    found = pair_files(Path(), sorted(paths), need_answers=True)
    tests = [(test.name, str(test.input), str(test.answer)) for test in found.tests]
    return tests, [str(path) for path in found.unused]


@pytest.mark.parametrize(
    ("name", "data", "answer"),
    [
        ("task.1a", "task.in.1a", "task.out.1a"),
        ("a1", "a.in1", "a.out1"),
        ("01", "01", "01.a"),
        ("big/7", "big/in/7.txt", "big/out/7.txt"),
        ("large", "input_large.txt", "expected-large.txt"),
        ("3", "3.txt", "3.ans"),
        ("case3", "case3.txt", "case3_out.txt"),
    ],
)
def test_names_that_pair(name, data, answer):
    assert paired(data, answer) == ([(name, data, answer)], [])


@pytest.mark.parametrize(
    "paths",
    [
        ["input.txt"],
        ["Makefile"],
        ["a.out"],
        ["sum.inp"],
        ["a.txt", "a_result.txt"],
        ["notes2.txt", "notes2_result.txt"],
        ["expected_x.txt", "input_x.txt", "result_x.txt"],
    ],
)
def test_names_that_may_be_anything_are_only_unused(paths):
    assert paired(*paths) == ([], paths)


@pytest.mark.parametrize(
    "path", ["a.in", "a.out.txt", "x.ans", "7", "1.inp", "input3.txt", "in/a.txt"]
)
def test_half_a_test_is_an_error(path):
    with pytest.raises(UsageError, match=r"with no (answer|input)"):
        paired(path)


def test_of_several_answers_the_first_extension_wins():
    assert paired("1.in", "1.out", "1.ok", "1.ans") == ([("1", "1.in", "1.ans")], ["1.ok", "1.out"])


@pytest.mark.parametrize(
    ("stored", "read"),
    [
        (b"1\r\n2\r\n", b"1\n2\n"),
        (b"1\r2\r", b"1\n2\n"),
        (b"1\r2\n", b"1\r2\n"),
        (b"1\r", b"1\r"),
        (b"\xef\xbb\xbf1\n", b"1\n"),
        ("한\r\n".encode("utf-16"), "한\n".encode()),
        ("한\n".encode("utf-32"), "한\n".encode()),
        ("1 2\n".encode("utf-16-le"), b"1 2\n"),
        ("1 2\n".encode("utf-16-be"), b"1 2\n"),
        (b"1\0002\0\n", b"1\0002\0\n"),
        (b"\1\0\2\0", b"\1\0\2\0"),
    ],
)
def test_line_ends_and_wide_encodings(stored, read):
    assert text.clean(stored) == read


def test_a_crlf_that_spans_two_chunks():
    start = b"\n" * (text.CHUNK - 1)
    assert text.clean(start + b"\r\n1") == start + b"\n1"


def test_a_record_that_is_nested_too_deeply_counts_as_missing(ws):
    ws.write("generated/.made.json", "[" * 100_000)
    assert generated.read_record(ws.root) == {}

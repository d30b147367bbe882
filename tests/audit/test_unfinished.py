"""Audits of problems that are far from ready, and audits that run out of time."""

import html

import pytest

from tests.audit.test_audit import FORMAT, audit, messages
from tests.support import SUM

SUBTASKS = """
subtasks:
  - {name: tiny, points: 40, tests: "tiny/*", require: a <= 3}
  - {name: full, points: 60, tests: "full/*"}
"""


def test_an_empty_subtask_is_listed_and_is_a_finding(ws):
    ws.problem(FORMAT + SUBTASKS, {"full/1": ("9 9", "18")}, {"reference.py": SUM})
    assert ws.json("list")["problems"][0]["tests"] == ["full/1"]
    report = audit(ws, code=1)
    assert messages(report, "empty-subtask") == ["subtask tiny has no tests"]
    assert not any("subtask tiny" in each for each in messages(report, "bound"))
    assert "audit --fix" in ws.refusal("run")


@pytest.mark.slow
@pytest.mark.parametrize("tests", [{"full/1": ("9 9", "18")}, {}])
def test_fix_fills_empty_subtasks(ws, tests):
    ws.problem(FORMAT + SUBTASKS, tests, {"reference.py": SUM})
    assert audit(ws, "--fix", code=0)["clean"]
    inputs = [path.read_text() for path in (ws.root / "testcases/p/tiny").glob("*.in")]
    assert {text.split()[0] for text in inputs} == {"1", "2", "3"}
    ws.judge("run", code=0)


def test_what_time_did_not_allow_is_not_checked(ws):
    ws.problem(FORMAT, {"1": ("2 2", "4")}, {"reference.py": SUM})
    report = audit(ws, "--fix", "--seconds", "0.001", code=0)
    assert not report["clean"] and report["added"] == []
    assert "mutants: its share of the time ran out; raise --seconds" in report["unchecked"]
    assert "reference.py: its share of the time ran out; raise --seconds" in report["unchecked"]


def test_the_page_shows_what_the_terminal_shows(ws):
    ws.problem(FORMAT, {"1": ("2 2", "4"), "<b>": ("0 1", "1")}, {"a.py": SUM})
    report = audit(ws, "--html", "page.html", code=1)
    page = (ws.root / "page.html").read_text()
    assert "<b>" not in page
    shown = html.unescape(page)
    assert report["findings"] and report["notes"]
    for finding in report["findings"]:
        assert finding["message"] in shown and finding["remedy"] in shown
    assert all(note in shown for note in report["notes"])

import re
from dataclasses import replace

import pytest

import judge
from judge.app.stress import StressRequest, stress
from judge.model.events import ignore
from judge.model.job import Options
from judge.stress.lanes import Lane
from tests.support import ROOT, Workspace

SECOND_METHODS = {
    "puyo-11559": "union_find.py",
    "puyo-odds": "bitboard.py",
    "board-link": "bfs_turns.py",
    "board-link-large": "search_per_query.py",
    "board-link-path": "depth_first.py",
    "board-link-probe": "probe_then_search.py",
}
PROBLEMS = [
    pytest.param(name, marks=[pytest.mark.slow] * (name not in ("puyo-11559", "board-link")))
    for name in SECOND_METHODS
]


DRAWS = {Lane.SMALL: 100, Lane.LARGE: 0, Lane.WORST: 0}


@pytest.fixture(scope="module")
def bundled(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("bundled")).copy_bundled(*SECOND_METHODS)


@pytest.mark.parametrize("problem", PROBLEMS)
def test_every_solution_gets_its_expected_verdict(bundled, problem):
    verdicts = bundled.verdicts(problem, code=0)
    assert verdicts["reference.py"] == "AC" and "WA" in verdicts.values()


@pytest.mark.parametrize("problem", PROBLEMS)
def test_two_methods_agree_on_random_inputs(bundled, monkeypatch, problem):
    """The search ends after a count of inputs, however slow the machine is."""
    monkeypatch.setattr("judge.stress.plan._BEFORE_STORED", 10)
    monkeypatch.setattr("judge.stress.plan._DRAWS_OF_LAST_SEARCH", DRAWS)
    loaded = replace(judge.load_problem(problem, bundled.root), tests=())
    (second,) = (each for each in loaded.solutions if each.name == SECOND_METHODS[problem])
    with judge.Session() as session:
        result = stress(session, StressRequest(loaded, second, 1, 600), Options(), ignore)
    assert (result.counterexample, result.tries) == (None, 100) and result.distinct > 80


@pytest.mark.parametrize(
    ("rows", "columns", "queries", "words"),
    [(21, 1, 1, "line 1: 21 by 1"), (1, 21, 1, "1 by 21"), (2, 2, 101, "line 4: q = 101")],
)
def test_a_subtasks_limits_hold_for_its_tests_alone(ws, rows, columns, queries, words):
    ws.copy_bundled("board-link-large")
    board = (" ".join("0" * columns) + "\n") * rows
    data = f"{rows} {columns}\n{board}{queries}\n" + "0 0 0 0\n" * queries
    command = "add-test", "board-link-large", "--name"
    assert words in ws.refusal(*command, "small/new", stdin=data)
    ws.judge(*command, "large/new", stdin=data)


def test_the_manuals_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(#[^)]*)?\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
                assert anchor[1:] in [
                    re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
                ], anchor

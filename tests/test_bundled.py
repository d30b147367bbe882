import re

import pytest

from tests.support import ROOT, Workspace

SECOND_METHODS = {
    "puyo-11559": "union_find.py",
    "puyo-odds": "bitboard.py",
    "board-link": "bfs_turns.py",
    "board-link-large": "search_per_query.py",
    "board-link-path": "depth_first.py",
    "board-link-probe": "probe_then_search.py",
}


@pytest.fixture(scope="module")
def bundled(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("bundled")).copy_bundled(*SECOND_METHODS)


@pytest.mark.parametrize("problem", SECOND_METHODS)
def test_every_solution_gets_its_expected_verdict(bundled, problem):
    verdicts = bundled.verdicts(problem, code=0)
    assert verdicts["reference.py"] == "AC" and "WA" in verdicts.values()


@pytest.mark.parametrize("problem", SECOND_METHODS)
def test_two_methods_agree_on_random_inputs(ws, problem):
    ws.copy_bundled(*SECOND_METHODS)
    if problem == "board-link-large":  # the second method is too slow for these
        spec = ws.root / "problems" / problem / "problem.yaml"
        spec.write_text(re.sub(r"(?m)^(generate|subtasks):\n(  .*\n)+", "", spec.read_text()))
    second = f"solutions/{problem}/{SECOND_METHODS[problem]}"
    report = ws.json("stress", problem, second, "--seed", "1", "--seconds", "1.5", code=0)
    assert report["distinct"] > 1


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
                assert anchor[1:] in [each.lower().replace(" ", "-") for each in headings], anchor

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


def test_the_manuals_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(#[^)]*)?\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
                assert anchor[1:] in [each.lower().replace(" ", "-") for each in headings], anchor

"""Runs the commands of each tutorial, in order, starting in an empty folder.

An `sh` block must succeed, unless a `text` block comes next. Then each line of that block, apart
from `...`, must be in the commands' output, in order. Times and memory figures may differ.
"""

import re
import subprocess

import pytest

from tests.support import ROOT

TUTORIALS = sorted((ROOT / "docs/tutorials").glob("*.md"))
MEASUREMENT = r"[\d.]+ (?:ms|s|MiB)\b"
# In a table, the columns `ms` and `MiB` follow the verdict or the number of tests passed.
MEASURED_COLUMNS = r"(\d/\d+|\b(?:AC|WA|RE|TLE|MLE|unchecked)) +\d+ +[\d.]+\b"


def comparable(line):
    line = re.sub(MEASURED_COLUMNS, r"\1", re.sub(MEASUREMENT, "", line))
    return " ".join(re.sub("-+", "-", line).split())


def steps_of(page):
    """Pairs of commands and the output shown for them, which is None if there is none."""
    blocks = re.findall(r"(?ms)^```(\w+)\n(.*?)^```$", page.read_text(encoding="utf-8"))
    for (kind, body), (next_kind, next_body) in zip(blocks, [*blocks[1:], ("", "")], strict=True):
        if kind == "sh":
            yield body, next_body if next_kind == "text" else None


@pytest.mark.slow
@pytest.mark.parametrize("page", TUTORIALS, ids=lambda page: page.stem)
def test_a_tutorial_does_what_it_says(page, tmp_path):
    folder, last_folder = tmp_path / "work", tmp_path / "cwd"
    folder.mkdir()
    steps = list(steps_of(page))
    assert any(shown for _, shown in steps)
    for commands, shown in steps:
        script = f"trap 'pwd > {last_folder}' EXIT\n{commands}"
        done = subprocess.run(
            ["bash", "-c" if shown else "-ec", script],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        folder = last_folder.read_text().strip()
        assert shown or done.returncode == 0, commands + done.stdout
        printed = map(comparable, done.stdout.splitlines())
        for line in map(comparable, (shown or "").splitlines()):
            assert line in ("", "...") or line in printed, f"{line}\n\n{done.stdout}"

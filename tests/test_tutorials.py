"""Runs the commands of each tutorial, in order, starting in an empty folder.

An `sh` block must succeed, unless a `text` block comes next. Then each line of that block, apart
from `...`, must be in the commands' output, in order. Times and memory figures may differ.
"""

import contextlib
import os
import re
import signal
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


@pytest.fixture
def run_in_shell():
    """Runs a script. Whatever it leaves in the background is ended after the test."""
    shells = []

    def run(flags, script, folder):
        streams = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.STDOUT,
        }
        shell = subprocess.Popen(
            ["bash", flags, script], cwd=folder, encoding="utf-8", start_new_session=True, **streams
        )
        shells.append(shell)
        return shell.communicate(timeout=240)[0], shell.returncode

    yield run
    for shell in shells:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)


@pytest.mark.slow
@pytest.mark.parametrize("page", TUTORIALS, ids=lambda page: page.stem)
def test_a_tutorial_does_what_it_says(page, tmp_path, run_in_shell):
    folder, last_folder = tmp_path / "work", tmp_path / "cwd"
    folder.mkdir()
    steps = list(steps_of(page))
    assert any(shown for _, shown in steps)
    for commands, shown in steps:
        script = f"trap 'pwd > {last_folder}' EXIT\n{commands}"
        output, code = run_in_shell("-c" if shown else "-ec", script, folder)
        folder = last_folder.read_text().strip()
        assert shown or code == 0, commands + output
        printed = map(comparable, output.splitlines())
        for line in map(comparable, (shown or "").splitlines()):
            assert line in ("", "...") or line in printed, f"{line}\n\n{output}"

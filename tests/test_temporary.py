import subprocess
import sys

from judge.temporary import temporary_folder
from tests.support import SUM, started

HOLDS_A_FOLDER = """
import sys
from pathlib import Path
from judge.temporary import TemporaryFolder
folder = TemporaryFolder(Path(sys.argv[1]))
(folder.path / "student.py").write_text("")
print(flush=True)
input()
"""


def holder(parent):
    command = [sys.executable, "-c", HOLDS_A_FOLDER, parent]
    return started(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def test_a_folder_is_removed_only_once_its_owner_has_died(tmp_path):
    with holder(tmp_path) as process:
        process.stdout.readline()
        with temporary_folder(tmp_path) as own:
            assert list(own.iterdir()) == []
        assert len(list(tmp_path.rglob("student.py"))) == 1
    with temporary_folder(tmp_path):
        assert list(tmp_path.rglob("student.py")) == []
    assert list(tmp_path.iterdir()) == []


def test_the_next_run_removes_the_folders_of_a_killed_judge(ws, tmp_path):
    parent = tmp_path / "tmp"
    parent.mkdir()
    with holder(parent) as process:
        process.stdout.readline()
    ws.env["TMPDIR"] = str(parent)
    assert ws.problem().submit(SUM)["verdict"] == "AC"
    assert list(parent.iterdir()) == []

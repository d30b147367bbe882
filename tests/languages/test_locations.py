"""A toolchain is asked where it lives only once, but never at the price of a stale reply."""

import subprocess
import sys

import pytest

from tests.support import SUM


@pytest.fixture
def python(ws, tmp_path):
    """A virtual environment's Python, which the workspace's solutions run on."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    ws.write("judge.yaml", f"languages: {{python: {{program: {tmp_path}/env/bin/python}}}}")
    ws.problem()
    return tmp_path / "env/bin/python"


def site_packages(python):
    (folder,) = python.parents[1].glob("lib/*/site-packages")
    return folder


def test_it_is_asked_once(ws, python, tmp_path):
    log = tmp_path / "log"
    note = f"import sys; '-c' in sys.argv and open('{log}', 'a').write('x')\n"
    (site_packages(python) / "note.pth").write_text(note)
    assert ws.test(SUM)["verdict"] == "AC"
    log.unlink()
    assert ws.test(SUM)["verdict"] == "AC"
    assert not log.exists()


def test_a_package_that_is_installed_later_can_be_read(ws, python, tmp_path_factory):
    source = "from late import three; print(three)"
    assert ws.test(source)["verdict"] == "RE"
    elsewhere = tmp_path_factory.mktemp("package")
    (elsewhere / "late.py").write_text("three = 3")
    (site_packages(python) / "late.pth").write_text(f"{elsewhere}\n")
    assert ws.test(source)["verdict"] == "AC"


def test_a_shim_is_asked_each_time(ws, python, tmp_path):
    choice = tmp_path / "choice"
    shim = tmp_path / "shim"
    shim.write_text(f'#!/bin/sh\nexec "$(cat {choice})" "$@"\n')
    shim.chmod(0o755)
    ws.write("judge.yaml", f"languages: {{python: {{program: {shim}}}}}")
    (site_packages(python) / "late.py").write_text("three = 3")
    source = "from late import three; print(three)"
    choice.write_text(sys.executable)
    assert ws.test(source)["verdict"] == "RE"
    choice.write_text(str(python))
    assert ws.test(source)["verdict"] == "AC"

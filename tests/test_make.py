"""The Makefile, with a stand-in for Python that installs nothing."""

import shutil
import sys

import pytest

from tests.support import ROOT, SUM, need

# Like the real one, the environment that it makes works only where it was made.
PYTHON = f"""#!/bin/sh
mkdir -p .venv/bin && cd .venv && touch pyvenv.cfg
printf '#!/bin/sh\\n' > bin/python
cat > bin/judge <<END
#!/bin/sh
[ "$(pwd -P)/bin/python" -ef .venv/bin/python ] && exec {sys.executable} -m judge "\\$@"
END
chmod +x bin/*
"""


@pytest.fixture
def clone(ws):
    ws.problem(solutions={"reference.py": SUM}).write("pyproject.toml")
    shutil.copy(ROOT / "Makefile", ws.root)
    python = ws.write("../python", PYTHON).resolve()
    python.chmod(0o755)
    ws.command = [need("make"), f"PYTHON={python}"]
    return ws


@pytest.mark.parametrize("relocate", [shutil.move, shutil.copytree])
def test_a_clone_elsewhere_is_set_up_again_and_once(clone, relocate):
    clone.judge("setup")
    clone.root = relocate(clone.root, clone.root.with_name("it's moved"))
    done = clone.judge("judge")
    assert "Setting up" in done.stderr and "1/1" in done.stdout
    assert "Setting up" not in clone.judge("setup").stderr


def test_paths_may_start_at_home(clone):
    home = clone.files("../my home", {"a  b.py": SUM, "in": "2 2\n", "out": "4\n"})
    clone.env["HOME"] = str(home)
    clone.judge("add-test", "P=p", "IN=~/in", "OUT=~/out", "NAME=new")
    assert (clone.root / "testcases/p/new.out").read_text() == "4\n"
    assert "2/2" in clone.judge("submit", "P=p", "FILE=~/a  b.py").stdout

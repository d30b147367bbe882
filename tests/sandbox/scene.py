"""A workspace for the sandbox's tests, judged as this user and, under root, as `nobody`."""

import importlib
import os
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.support import JUDGE, ROOT, Workspace, need

NOBODY = {"user": 65534, "group": 65534, "extra_groups": []}


@pytest.fixture(scope="module")
def public_copy():
    """The judge and its libraries, where an unprivileged user can read them."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(ROOT / "judge", folder / "lib/judge")
        for library in ("yaml", "tabulate", "wcwidth", "pyseccomp"):
            source = Path(importlib.import_module(library).__file__)
            if source.name == "__init__.py":
                shutil.copytree(source.parent, folder / "lib" / library)
            else:
                shutil.copy(source, folder / "lib")
        for path in [folder, *folder.rglob("*")]:
            os.chown(path, NOBODY["user"], NOBODY["group"])
        yield folder


class Scene(Workspace):
    """A workspace whose files all belong to the user who runs the judge."""

    def options(self):
        for path in [self.root.parent, *self.root.parent.rglob("*")] if self.user else ():
            if path.lstat().st_uid != self.user["user"]:
                os.chown(path, self.user["user"], self.user["group"], follow_symlinks=False)
        return super().options()

    def succeeded(self, attempts, *options):
        """Which of these Python statements ran without an error."""
        source = f"""
import ctypes, fcntl, os, resource, socket, sys
libc = ctypes.CDLL(None)
for name, attempt in {attempts!r}.items():
    try:
        exec(attempt)
        print(name, file=sys.stderr)
    except (OSError, AssertionError, KeyError):
        pass
"""
        test = self.test(source, *options)
        assert test["verdict"] == "WA", test
        return set(test["stderr"].split("\n")) - {""}


@pytest.fixture(
    params=["own user", *[pytest.param("nobody", marks=pytest.mark.slow)] * (os.geteuid() == 0)]
)
def scene(request):
    with tempfile.TemporaryDirectory() as name:
        scene = Scene(Path(name, "work")).problem("time_limit: 5")
        for folder in ("tmp", "home"):
            Path(name, folder).mkdir()
        scene.command = JUDGE
        scene.env = {"TMPDIR": f"{name}/tmp", "HOME": f"{name}/home", "SECRET_TOKEN": "hunter2"}
        if request.param == "nobody":
            copy = request.getfixturevalue("public_copy")
            scene.command = [need("/usr/bin/python3"), "-m", "judge"]
            scene.user = NOBODY
            scene.env |= {"PYTHONPATH": f"{copy}/lib", "XDG_CACHE_HOME": f"{copy}/cache"}
            scene.env["PATH"] = "/usr/bin:/bin"
        yield scene

import os
import signal
import sys
import venv

import pytest
from hypothesis import HealthCheck, settings

from judge import Session
from judge.model.events import ignore
from tests.support import Workspace

pytest_plugins = ["tests.browser", "tests.sandbox.scene"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure():
    # A shell starts a background job with SIGINT ignored, and the judges under test would be too.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    """One build cache for all workers, and for solutions a Python with no packages to start."""
    with pytest.MonkeyPatch.context() as patch:
        shared = tmp_path_factory.getbasetemp()
        shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
        patch.setenv("XDG_CACHE_HOME", str(shared / "cache"))
        patch.setenv("XDG_CONFIG_HOME", str(shared / "no-settings"))
        bare = tmp_path_factory.mktemp("python")
        venv.create(bare, symlinks=True)
        for folder in (os.path.dirname(sys.executable), bare / "bin"):
            patch.setenv("PATH", str(folder), prepend=os.pathsep)
        for name in ("PYTHONDONTWRITEBYTECODE", "NO_COLOR", "JUDGE_WITHHOLD", "MAKEFLAGS"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(params=["C executor", pytest.param("Python executor", marks=pytest.mark.slow)])
def either_executor(request, monkeypatch):
    """Runs a test with the executor in C, and again on the path for machines with no compiler."""
    if request.param == "Python executor":
        monkeypatch.setenv("JUDGE_WITHHOLD", "compiler")


@pytest.fixture
def ws(tmp_path):
    return Workspace(tmp_path / "work")


@pytest.fixture(scope="module")
def engine():
    with Session() as session, session.engine(ignore) as engine:
        yield engine

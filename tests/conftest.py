import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.support import Workspace

pytest_plugins = ["tests.scene"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    """A cache of the suite's own, and solutions that run on the suite's Python."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
        for name in ("PYTHONDONTWRITEBYTECODE", "NO_COLOR", "JUDGE_WITHHOLD", "MAKEFLAGS"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture
def ws(tmp_path):
    return Workspace(tmp_path / "work")

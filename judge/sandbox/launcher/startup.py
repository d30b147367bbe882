"""Installed as `sitecustomize` for a warm launcher. It leaves no trace of itself."""

import sys


def _start() -> None:
    before = set(sys.modules)
    warm = __import__("judge_launcher.warm").warm
    environment = warm.os.environ
    channel_number = int(environment.pop("JUDGE_CHANNEL"))
    here, _, others = environment.pop("PYTHONPATH").partition(":")
    if others:
        environment["PYTHONPATH"] = others
    sys.path.remove(here)
    own_modules = [name for name in sys.modules if name not in before]
    for path in list(sys.path_importer_cache):
        if path.startswith(here):
            del sys.path_importer_cache[path]
    warm.fork_runs(channel_number, own_modules)


_start()
# Now the user's own `sitecustomize`, or the ImportError by which `site` knows there is none.
_this_module = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError:
    sys.modules["sitecustomize"] = _this_module
    raise

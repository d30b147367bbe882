"""Installed as `sitecustomize` for a fork server. It leaves no trace of itself."""

import sys


def _start() -> None:
    before = set(sys.modules)
    server = __import__("judge_launcher.fork_server").fork_server
    hidden: list[object] = [before, globals(), sys._getframe()]
    hidden += [sys.modules.pop(name) for name in list(sys.modules) if name not in before]
    environment = server.os.environ
    channel_number = int(environment.pop("JUDGE_CHANNEL"))
    del environment["LD_BIND_NOW"]
    here, _, others = environment.pop("PYTHONPATH").partition(":")
    if others:
        environment["PYTHONPATH"] = others
    sys.path.remove(here)
    for path in list(sys.path_importer_cache):
        if path.startswith(here):
            del sys.path_importer_cache[path]

    # We have taken the place of the user's own `sitecustomize`, if there is one.
    hidden.append(sys.modules.pop("sitecustomize"))
    try:
        __import__("sitecustomize")
    finally:  # an ImportError goes on to `site`, which takes it to mean that there is none
        for name in environment.pop("JUDGE_PRELOAD", "").split():
            __import__(name)  # once here, and not again in every run
        server.fork_runs(channel_number, hidden)


_start()

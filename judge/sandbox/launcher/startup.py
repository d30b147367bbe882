"""Runs as `sitecustomize`, to make a fork server of a Python. It leaves no trace of itself."""

import sys


def _start() -> None:
    before = set(sys.modules)
    fork_server = __import__("judge_launcher.fork_server").fork_server
    hidden = [sys.modules.pop(name) for name in list(sys.modules) if name not in before]
    environment = fork_server.os.environ
    channel_number = int(environment.pop("JUDGE_CHANNEL"))
    del environment["LD_BIND_NOW"]
    own_folder, _, other_folders = environment.pop("PYTHONPATH").partition(":")
    if other_folders:
        environment["PYTHONPATH"] = other_folders
    sys.path.remove(own_folder)
    for path in list(sys.path_importer_cache):
        if path.startswith(own_folder):
            del sys.path_importer_cache[path]

    # We have taken the place of the user's own `sitecustomize`, if there is one.
    hidden.append(sys.modules.pop("sitecustomize"))
    try:
        __import__("sitecustomize")
    finally:  # an ImportError goes on to `site`, which takes it to mean that there is none
        for name in environment.pop("JUDGE_PRELOAD", "").split():
            __import__(name)  # once here, and not again in every run
        fork_server.install(channel_number, hidden)


_start()

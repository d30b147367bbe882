"""The precompiled `bits/stdc++.h`, which makes a typical C++ build several times quicker.

Making it takes longer than a build, so a detached process does that after the verdicts are out.
It is the only process that may outlive the judge, and it compiles nothing of the user's.
"""

import fcntl
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

from judge.languages.cache import BuildCache
from judge.languages.machine_failure import cause_of_exit
from judge.sandbox.ulimits import hard_limits

HEADER = "bits/stdc++.h"
_TIMEOUT_S = 180
_LOWEST_PRIORITY = 19
_SEARCHED_BYTES = 16384
_DETACH_AND_BUILD = """
import os, sys
if not os.fork():
    sys.path.insert(0, sys.argv[1])
    from judge.languages import header
    header.build(*sys.argv[2:])
"""
# Anything but comments before the include, such as a macro or a pragma, could change its meaning.
_STARTS_WITH_HEADER = rb"(?:\s|//[^\n]*\n|/\*(?:[^*]|\*(?!/))*\*/)*#\s*include\s*<bits/stdc\+\+\.h>"


def could_use(source: bytes) -> bool:
    """Says whether a source starts by including the header."""
    return re.match(_STARTS_WITH_HEADER, source[:_SEARCHED_BYTES]) is not None


def start_builder(cache: Path, key: str, command: tuple[str, ...]) -> None:
    """Runs `build` in a detached process, and returns at once."""
    package_parent = str(Path(__file__).parents[2])
    subprocess.run(
        [sys.executable, "-ISc", _DETACH_AND_BUILD, package_parent, str(cache), key, *command],
        cwd="/",
        env={name: os.environ[name] for name in ("PATH", "JUDGE_CACHE_SIZE") if name in os.environ},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def build(cache: str, key: str, *command: str) -> None:
    """Precompiles the header, in a detached process. Of several, only the first does anything."""
    os.nice(_LOWEST_PRIORITY)
    with open(Path(cache, "header.lock"), "wb") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return
        builds = BuildCache(Path(cache))
        if builds.get(key):
            return
        with builds.draft() as folder:
            if _precompile(command, folder):
                builds.put(key, folder, {})


def _precompile(command: tuple[str, ...], folder: Path) -> bool:
    """Runs the compiler in `folder`, and says whether the result should be cached.

    A failure that would happen again is cached as an empty folder, so that nobody retries it.
    """
    stub = folder / HEADER
    stub.parent.mkdir()
    stub.write_text(f"#include <{HEADER}>\n")
    env = {**os.environ, "TMPDIR": str(folder.parent)}
    compiler = subprocess.Popen(
        command, cwd=folder, env=env, stderr=subprocess.PIPE, start_new_session=True
    )
    try:
        _, stderr = compiler.communicate(timeout=_TIMEOUT_S)
        if compiler.returncode and cause_of_exit(compiler.returncode, stderr, folder, ()):
            return False  # the machine was at fault, and it may work next time
    except subprocess.TimeoutExpired:
        os.killpg(compiler.pid, signal.SIGKILL)
        compiler.wait()
    if compiler.returncode:
        if hard_limits():  # it may well work in another shell
            return False
        (folder / f"{HEADER}.gch").unlink(missing_ok=True)
    # Where the compiler finds the precompiled file unfit, it must go on to the real header.
    stub.unlink()
    return True

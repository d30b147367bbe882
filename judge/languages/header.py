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
_LONGEST_S = 180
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
    return re.match(_STARTS_WITH_HEADER, source[:16384]) is not None


def start_builder(cache: Path, key: str, command: tuple[str, ...]) -> None:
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
    os.nice(19)
    with open(Path(cache, "header.lock"), "wb") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return
        builds = BuildCache(Path(cache))
        if builds.get(key):
            return
        with builds.draft() as folder:
            (folder / HEADER).parent.mkdir()
            (folder / HEADER).write_text(f"#include <{HEADER}>\n")
            env = {**os.environ, "TMPDIR": str(folder.parent)}
            compiler = subprocess.Popen(
                command, cwd=folder, env=env, stderr=subprocess.PIPE, start_new_session=True
            )
            try:
                _, said = compiler.communicate(timeout=_LONGEST_S)
                failed = compiler.returncode
                if failed and cause_of_exit(failed, said, folder, ()):  # it may work next time
                    return
            except subprocess.TimeoutExpired:
                os.killpg(compiler.pid, signal.SIGKILL)
                failed = compiler.wait()
            if failed and hard_limits():  # it may well work in another shell
                return
            # Where the compiler finds the precompiled file unfit, it must go on to the real one.
            (folder / HEADER).unlink()
            if failed:  # an empty entry, so that nobody tries again
                (folder / f"{HEADER}.gch").unlink(missing_ok=True)
            builds.put(key, folder, {})

"""The copy of the launcher's code that launchers run.

It lies in the cache so that no path of the judge, which may be inside a workspace, shows in a
program's memory or environment, and so that every Python can keep its bytecode there.
"""

import os
import zlib
from pathlib import Path

from judge.files import write_file
from judge.sandbox.launcher import folders

_SOURCE = Path(__file__).parents[1] / "launcher"


def install(cache: Path, afresh: bool = False) -> Path:
    """Copies the launcher's code to the cache, and returns the folder to put on its path.

    With `afresh`, the bytecode there is discarded too.
    """
    files = {}
    for name in sorted(os.listdir(_SOURCE)):
        if name.endswith(".py"):
            target = "sitecustomize.py" if name == "startup.py" else f"judge_launcher/{name}"
            files[target] = (_SOURCE / name).read_bytes()
    folder = cache / f"launcher-{zlib.crc32(b''.join(files.values())):08x}"
    if afresh:
        for bytecode in (folder / "__pycache__", folder / "judge_launcher" / "__pycache__"):
            folders.remove(str(bytecode))
    for name, content in files.items():
        path = folder / name
        if not path.is_file() or path.read_bytes() != content:
            write_file(path, content)
    return folder

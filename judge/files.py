"""Writing so that no reader, and no interruption, meets half a file."""

import os
from pathlib import Path


def draft_beside(path: Path) -> Path:
    """A hidden name on the same file system, so that it can be renamed to `path`."""
    return path.with_name(f".draft-{os.urandom(6).hex()}")


def write_atomically(path: Path, content: bytes) -> None:
    """Replaces a file of the judge's own making."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = draft_beside(path)
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

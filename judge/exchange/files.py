"""Writes the files of an exported package."""

from collections.abc import Mapping
from pathlib import Path

from judge.exchange.draft import without_empty_values
from judge.workspace import yaml_files

EXECUTABLE = 0o755


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Writes files by their relative names. A program's `build` and `run` are made executable."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        if name in ("build", "run"):
            path.chmod(EXECUTABLE)


def write_yaml(path: Path, keys: Mapping[str, object]) -> None:
    """Writes the keys that have a value. If there are none, it writes no file."""
    keys = without_empty_values(keys)
    if keys:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(yaml_files.dump(keys), "utf-8")

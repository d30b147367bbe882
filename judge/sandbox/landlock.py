"""Landlock rulesets: which files a program may read and write."""

import os
import stat
from collections.abc import Iterable

from judge.sandbox.launcher import kernel

# The ABI versions that brought each ability.
RENAMING, TRUNCATION, TCP, SCOPES = 2, 3, 4, 6

_EXECUTE, _WRITE_FILE, _READ_FILE = 1, 2, 4
_MAKE_DEVICE = 1 << 6 | 1 << 11
_REFER, _TRUNCATE = 1 << 13, 1 << 14
_OF_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")


def make_ruleset(version: int, readable: Iterable[str], writable: Iterable[str]) -> int:
    """A descriptor for a ruleset that allows these paths and nothing else."""
    handled = _REFER - 1
    handled |= _REFER if version >= RENAMING else 0
    handled |= _TRUNCATE if version >= TRUNCATION else 0
    ruleset = kernel.create_ruleset(
        handled, network=0b11 if version >= TCP else 0, scopes=0b11 if version >= SCOPES else 0
    )
    for paths, access in (
        (readable, kernel.LANDLOCK_READ | _EXECUTE),
        (_DEVICES, _READ_FILE | _WRITE_FILE),
        (writable, handled & ~_MAKE_DEVICE),
    ):
        for path in paths:
            _allow(ruleset, path, access)
    return ruleset


def _allow(ruleset: int, path: str, access: int) -> None:
    try:
        descriptor = os.open(path, os.O_PATH)
    except OSError:
        return  # what the judge cannot reach, the program cannot either
    try:
        is_folder = stat.S_ISDIR(os.fstat(descriptor).st_mode)
        kernel.allow(ruleset, descriptor, access if is_folder else access & _OF_FILES)
    finally:
        os.close(descriptor)

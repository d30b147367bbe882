"""Turns "these folders, but not those" into the plain list of paths that Landlock needs."""

import os
from collections.abc import Iterable, Iterator
from pathlib import PurePath

SYSTEM = (
    *("/bin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store"),
    *(
        f"{prefix}/{folder}"
        for prefix in ("/usr", "/usr/local")
        for folder in ("bin", "include", "lib", "lib32", "lib64", "libexec", "share")
    ),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/timezone", "/etc/os-release"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/sys/vm"),
    *("/sys/devices/system/cpu", "/sys/kernel/mm/transparent_hugepage"),
)


def visible(allowed: Iterable[PurePath | str], hidden: Iterable[PurePath | str]) -> tuple[str, ...]:
    """Returns paths that cover all of `allowed` and none of `hidden`.

    The deeper path wins: a toolchain in a hidden home folder is visible, and answers below an
    allowed folder are not. Where a path is in both lists it is hidden.
    """
    secrets = {os.path.realpath(path) for path in hidden}
    above_secrets = {str(parent) for path in secrets for parent in PurePath(path).parents}

    def cover(path: str) -> Iterator[str]:
        if path in secrets:
            return
        if path not in above_secrets:
            yield path
            return
        try:
            entries = list(os.scandir(path))
        except OSError:
            return
        # Landlock judges a link by where it leads, so a link needs no rule, and must get none.
        for entry in entries:
            if not entry.is_symlink():
                yield from cover(entry.path)

    roots = {os.path.realpath(path) for path in allowed if os.path.exists(path)}
    return tuple(sorted({path for root in roots for path in cover(root)}))

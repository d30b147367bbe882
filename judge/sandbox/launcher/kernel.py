"""The system calls that the standard library lacks, or lacks in builds such as conda's."""

from __future__ import annotations

import ctypes
import os
import sys
from _struct import pack

libc = ctypes.CDLL(None, use_errno=True)
# Looked up once, and not in every child.
flush_c_streams = libc.fflush
_syscall = libc.syscall

PLACEHOLDER = 0x7EEDF00D
"""Stands in a system-call filter for a process id that is known only later."""

LANDLOCK_READ = 0b1100  # files and folders
LANDLOCK_CREATE_RULESET, LANDLOCK_ADD_RULE, LANDLOCK_RESTRICT_SELF = 444, 445, 446
LANDLOCK_RULE_PATH_BENEATH = 1
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS = 1, 22, 36, 38
SECCOMP_MODE_FILTER = 2
FILTER_INSTRUCTION_BYTES = 8

_CAPABILITY_VERSION_3 = 0x20080522
_EFAULT = 14
_PIDFD_OPEN = 434
_MFD_CLOEXEC, _MFD_ALLOW_SEALING = 1, 2
_CAP_DAC_READ_SEARCH = 1 << 2
_ZERO = ctypes.c_ulong(0)  # unused arguments must be zero in all their 64 bits


def _checked(result: int) -> int:
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, os.strerror(number))
    return result


def _prctl(option: int, value: int, pointer: object = _ZERO) -> None:
    _checked(libc.prctl(option, ctypes.c_ulong(value), pointer, _ZERO, _ZERO))


def memory_file(label: str) -> int:
    return _checked(libc.memfd_create(label.encode(), _MFD_CLOEXEC | _MFD_ALLOW_SEALING))


def open_process(pid: int) -> int | None:
    """Returns a descriptor that becomes readable when the process ends, if the kernel has those."""
    descriptor = int(_syscall(_PIDFD_OPEN, pid, 0))
    return descriptor if descriptor >= 0 else None


def file_system(descriptor: int) -> int:
    """Returns the magic number of its type, which comes first in Linux's `struct statfs`."""
    status = (ctypes.c_long * 32)()
    libc.fstatfs(descriptor, status)
    return int(status[0])


def adopt_orphans() -> None:
    """Makes this process the parent of any descendant whose own parent ends."""
    if sys.platform == "linux":
        _prctl(PR_SET_CHILD_SUBREAPER, 1)


def drop_privileges(keep_reading: bool) -> None:
    """Drops all capabilities so that no exec, even of a set-uid program, brings them back.

    Under Landlock root keeps its right to read, as its toolchain may lie in another's home.
    """
    _prctl(PR_SET_NO_NEW_PRIVS, 1)
    header = ctypes.create_string_buffer(pack("Ii", _CAPABILITY_VERSION_3, 0))
    held = (ctypes.c_uint32 * 6)()
    _checked(libc.capget(header, held))
    kept = held[1] & _CAP_DAC_READ_SEARCH if keep_reading else 0
    _checked(libc.capset(header, pack("6I", kept, kept, 0, 0, 0, 0)))


def has_seccomp() -> bool:
    # A kernel that has filters complains of the missing one, not of the request.
    try:
        _prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER)
    except OSError as error:
        return error.errno == _EFAULT
    return False


def install_filter(program: bytes, pid: int) -> None:
    """Installs a seccomp filter, with `pid` in place of each PLACEHOLDER."""
    code = ctypes.create_string_buffer(program.replace(pack("I", PLACEHOLDER), pack("I", pid)))
    header = pack("HP", len(program) // FILTER_INSTRUCTION_BYTES, ctypes.addressof(code))
    _prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, header)


def landlock_version() -> int:
    return max(0, int(_syscall(LANDLOCK_CREATE_RULESET, None, _ZERO, 1)))


def create_ruleset(files: int, network: int, scopes: int) -> int:
    handled = pack("3Q", files, network, scopes)
    size = ctypes.c_size_t(len(handled))
    return _checked(_syscall(LANDLOCK_CREATE_RULESET, handled, size, 0))


def allow(ruleset: int, descriptor: int, access: int) -> None:
    """Adds to a ruleset the rights `access` to the open file or folder, and all below it."""
    rule = pack("=Qi", access, descriptor)
    _checked(_syscall(LANDLOCK_ADD_RULE, ruleset, LANDLOCK_RULE_PATH_BENEATH, rule, 0))

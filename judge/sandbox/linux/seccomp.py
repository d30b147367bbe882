"""System-call filters, built by libseccomp and kept in the cache.

Calls are allowed by name; any other, one newer than this list included, fails with ENOSYS, which
C libraries answer by falling back to an older call.
"""

import errno
import os
from pathlib import Path
from typing import Any

from judge.files import remembered
from judge.sandbox.launcher.kernel import PLACEHOLDER
from judge.sandbox.posix.streams import nameless_file

_ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek _llseek close
    close_range dup dup2 dup3 pipe pipe2 sendfile sendfile64 splice tee copy_file_range
    stat fstat lstat newfstatat statx stat64 fstat64 lstat64 fstatat64 statfs fstatfs statfs64
    fstatfs64 access faccessat faccessat2 readlink readlinkat getdents getdents64 getcwd chdir
    fchdir creat mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat symlink
    symlinkat mknod mknodat ftruncate ftruncate64 fsync fdatasync fadvise64 fadvise64_64 umask
    brk mmap mmap2 munmap mremap mprotect madvise msync mincore membarrier get_mempolicy
    pkey_alloc pkey_free pkey_mprotect map_shadow_stack cacheflush riscv_flush_icache set_tls
    futex futex_time64 futex_waitv set_robust_list set_tid_address set_thread_area rseq arch_prctl
    fork vfork execve execveat exit exit_group wait4 waitid waitpid pidfd_open restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait sigreturn
    sigaltstack signalfd signalfd4 pause alarm kill tkill tgkill getitimer setitimer
    timer_create timer_settime timer_gettime timer_getoverrun timer_delete
    timerfd_create timerfd_settime timerfd_gettime eventfd eventfd2
    poll ppoll ppoll_time64 select _newselect pselect6 pselect6_time64
    epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
    sendto recvfrom sendmsg recvmsg send recv shutdown getsockname getpeername getsockopt
    nanosleep clock_nanosleep clock_nanosleep_time64 clock_gettime clock_gettime64 clock_getres
    gettimeofday time times getrusage getrlimit ugetrlimit setrlimit sysinfo uname getrandom getcpu
    getpid getppid gettid getpgrp getpgid getsid getpriority capget
    getuid geteuid getgid getegid getgroups getresuid getresgid getuid32 geteuid32 getgid32
    getegid32 setuid setgid setreuid setregid setresuid setresgid
    sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_getattr
    sched_get_priority_max sched_get_priority_min
    seccomp landlock_add_rule landlock_restrict_self
"""
# A filter cannot see paths, and honest programs make these calls on their own files and
# processes. So they succeed, and do nothing.
_IGNORED = """
    chmod fchmod fchmodat chown fchown lchown fchownat chown32 fchown32 lchown32
    utime utimes utimensat utimensat_time64 futimesat flock setsid setpriority setsockopt
    sched_setaffinity sched_setscheduler sched_setparam
"""
_UNSUPPORTED = """
    getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr fsetxattr
    removexattr lremovexattr fremovexattr fallocate
"""
_REFUSED = "socket connect bind listen accept accept4 ptrace"

# By the index of an argument, the values that it may have.
_ALLOWED_WITH = {
    # TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
    "ioctl": (1, (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)),
    # Descriptors, flags, record locks, pipe sizes; not owners, leases or notices, which signal.
    "fcntl": (1, (0, 1, 2, 3, 4, 5, 6, 7, 1030, 1031, 1032, 1034)),
    "fcntl64": (1, (0, 1, 2, 3, 4, 12, 13, 14, 1030, 1031, 1032, 1034)),
    # Parent-death signal, names, further filters, no new privileges, names of mappings.
    "prctl": (0, (1, 2, 3, 15, 16, 21, 22, 23, 38, 39, 0x53564D41)),
    "prlimit64": (0, (0,)),
}
_NUMBERS = {"landlock_add_rule": 445, "landlock_restrict_self": 446}
_CLONE_PARENT_OR_NAMESPACES = 0x7E028080
_AF_UNIX, _CONNECTED_TYPES = 1, (1, 5)  # a datagram socket could send to any address


def filters(cache: Path, guard_truncation: bool) -> tuple[bytes, bytes]:
    """Returns the main filter and the one for signals; both empty without libseccomp."""

    def build() -> tuple[bytes, bytes]:
        import pyseccomp

        return _export(_main(pyseccomp, guard_truncation)), _export(_signals(pyseccomp))

    recipe = Path(__file__).read_bytes() + f"{os.uname().machine}{guard_truncation}".encode()
    try:
        main, signals = remembered(cache / "filters", recipe, build)
    except (ImportError, RuntimeError, OSError):
        return b"", b""
    return main, signals


def _main(library: Any, guard_truncation: bool) -> Any:
    rules = library.SyscallFilter(library.ERRNO(errno.ENOSYS))
    allow, equal, masked = library.ALLOW, library.EQ, library.MASKED_EQ

    def add(action: int, names: str, *conditions: tuple[int, ...]) -> None:
        for name in names.split():
            number = library.resolve_syscall(library.Arch.NATIVE, name)
            if number == -1:  # newer than this libseccomp
                number = _NUMBERS.get(name, -1)
            if number >= 0:
                rules.add_rule(action, number, *(library.Arg(*each) for each in conditions))

    add(allow, _ALLOWED)
    add(library.ERRNO(0), _IGNORED)
    add(library.ERRNO(errno.EOPNOTSUPP), _UNSUPPORTED)
    add(library.ERRNO(errno.EACCES), _REFUSED)
    for name, (index, values) in _ALLOWED_WITH.items():
        for value in values:
            add(allow, name, (index, equal, value))
    add(library.ERRNO(errno.EPERM), "prlimit64", (0, library.NE, 0))
    add(allow, "clone", (0, masked, _CLONE_PARENT_OR_NAMESPACES, 0))
    for kind in _CONNECTED_TYPES:
        add(allow, "socketpair", (0, equal, _AF_UNIX), (1, masked, 0xF, kind))
    add(allow, "setpgid", (1, equal, PLACEHOLDER))
    add(library.ERRNO(0), "setpgid", (1, library.NE, PLACEHOLDER))
    for name, index in (("open", 1), ("openat", 2)):
        if guard_truncation:  # Landlock checks only the opening for writing
            add(allow, name, (index, masked, os.O_TRUNC, 0))
            for mode in (os.O_WRONLY, os.O_RDWR):
                add(allow, name, (index, masked, os.O_ACCMODE, mode))
        else:
            add(allow, name)
    if not guard_truncation:
        add(allow, "truncate truncate64")
    return rules


def _signals(library: Any) -> Any:
    rules = library.SyscallFilter(library.ALLOW)
    for name in ("kill", "tkill", "tgkill"):
        rules.add_rule(library.ERRNO(errno.EPERM), name, library.Arg(0, library.NE, PLACEHOLDER))
    return rules


def _export(rules: Any) -> bytes:
    with open(nameless_file("filter"), "w+b", buffering=0) as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()

"""Finds a language's real compiler or interpreter, behind any shim, and what it needs to read."""

import errno
import os
import shutil
import signal
import subprocess
from pathlib import Path
from typing import NamedTuple

from judge.languages.language import Language
from judge.model.errors import MachineError, ToolchainMissingError
from judge.sandbox.ulimits import with_limits

_SHORTAGES = (errno.ENOMEM, errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.ENOSPC)
"""The errors that say nothing about whether a toolchain is installed."""
_SHARED_PREFIXES = ("/", "/usr", "/usr/local", "~", "~/.local")


class Toolchain(NamedTuple):
    program: str
    tools: tuple[tuple[str, str], ...]
    """Where the other programs are that the language's commands start with."""
    readable: tuple[str, ...]
    env: tuple[tuple[str, str], ...]
    identity: str
    """Changes whenever the toolchain does."""


def _ask(language: Language, *command: str) -> str:
    """Runs the user's own toolchain as their shell would, since shims read the environment."""
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    try:
        done = subprocess.run(
            command, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=60
        )
    except subprocess.TimeoutExpired:
        raise MachineError(f"{command[0]} did not answer within a minute") from None
    except OSError as error:
        if error.errno in _SHORTAGES:
            raise MachineError(with_limits(f"could not start {command[0]}: {error}")) from None
        raise _missing(language, f"{command[0]} does not run: {error}") from None
    if done.returncode in (-signal.SIGKILL, -signal.SIGTERM):
        raise MachineError(with_limits(f"{command[0]} was killed"))
    if done.returncode:
        said = os.fsdecode(done.stderr).strip().partition("\n")[0]
        raise _missing(language, with_limits(f"{command[0]} does not run: {said}"))
    return os.fsdecode(done.stdout or done.stderr).strip()


def _missing(language: Language, reason: str) -> ToolchainMissingError:
    how = f" ({language.install})" if language.install else ""
    fix = f"Install {language.name}{how}, or name another program in judge.yaml."
    return ToolchainMissingError(reason, fix)


def version_of(language: Language, toolchain: Toolchain) -> str:
    try:
        return _ask(language, toolchain.program, *language.version).partition("\n")[0]
    except ToolchainMissingError:
        return ""


def _surroundings(program: str) -> list[str]:
    """Returns a toolchain's folder, or only its public parts if more is installed there."""
    real = Path(os.path.realpath(program))
    if real.parent.name != "bin":
        return [str(real)]
    root = real.parent.parent
    parts = [str(root / name) for name in ("bin", "include", "lib", "lib64", "libexec")]
    shared = str(root) in map(os.path.expanduser, _SHARED_PREFIXES)
    return parts if shared else [*parts, str(root)]


def _is_script(program: str) -> bool:
    with open(program, "rb") as file:
        return file.read(2) == b"#!"


def find(language: Language) -> Toolchain:
    found = (shutil.which(os.path.expanduser(name)) for name in language.program)
    program = next(filter(None, found), None)
    if program is None:
        raise _missing(language, f"{language.program[0]} is not installed")
    program = os.path.abspath(program)
    readable: list[str] = []
    env = {}
    if language.locate:
        first, *more = _ask(language, program, *language.locate).split("\n")
        readable += (line for line in more if line.startswith("/"))
        env = dict(line.split("=", 1) for line in more if "=" in line and line[0] != "/")
        if os.path.isdir(first):
            readable.append(first)
            program = shutil.which(os.path.basename(program), path=f"{first}/bin") or program
        elif os.path.isfile(first):
            program = first

    tools = {}
    for name in (command[0] for command in (language.compile, language.run) if command):
        if "{" not in name:
            beside = shutil.which(name, path=os.path.dirname(os.path.realpath(program)))
            tool = beside or shutil.which(os.path.expanduser(name))
            if tool is None:
                raise _missing(language, f"{name} is not installed")
            tools[name] = os.path.abspath(tool)

    programs = [program, *tools.values()]
    for each in programs:
        readable += _surroundings(each)
    for pattern in map(Path, map(os.path.expanduser, language.readable)):
        readable += map(str, pattern.parent.glob(pattern.name))
    folders = dict.fromkeys([*map(os.path.dirname, programs), "/usr/local/bin", "/usr/bin", "/bin"])
    env["PATH"] = ":".join(folders)
    stamps = [(os.path.realpath(each), *_stamp(each)) for each in programs]
    toolchain = Toolchain(
        program, tuple(tools.items()), tuple(readable), tuple(env.items()), repr(stamps)
    )
    if language.kind == "c" and _is_script(program):  # a wrapper hides the compiler's own date
        return toolchain._replace(identity=toolchain.identity + version_of(language, toolchain))
    return toolchain


def _stamp(path: str) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_size, status.st_mtime_ns

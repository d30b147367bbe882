"""Finds a language's real compiler or interpreter, behind any shim, and what it needs to read."""

import errno
import os
import shutil
import signal
import subprocess
from pathlib import Path
from typing import NamedTuple

from judge.languages.language import Language
from judge.languages.locations import remembered_reply
from judge.model.errors import MachineError, ToolchainMissingError
from judge.sandbox.ulimits import with_limits

_SHORTAGES = (errno.ENOMEM, errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.ENOSPC)
"""The errors that say nothing about whether a toolchain is installed."""
_TIMEOUT_S = 60
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
_SHARED_PREFIXES = ("/", "/usr", "/usr/local", "~", "~/.local")


class Toolchain(NamedTuple):
    """A language's compiler or interpreter, as it is installed on this machine."""

    program: str
    tools: tuple[tuple[str, str], ...]
    """Where the other programs are that the language's commands start with."""
    readable: tuple[str, ...]
    env: tuple[tuple[str, str], ...]
    identity: str
    """Changes whenever the toolchain does."""


class _Installation(NamedTuple):
    """Where a compiler or interpreter really is, and what it says that it needs."""

    program: str
    readable: list[str]
    env: dict[str, str]


def _ask(language: Language, *command: str) -> str:
    """Runs the user's own toolchain as their shell would, since shims read the environment."""
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    try:
        done = subprocess.run(
            command, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TIMEOUT_S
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
        first_line = os.fsdecode(done.stderr).strip().partition("\n")[0]
        raise _missing(language, with_limits(f"{command[0]} does not run: {first_line}"))
    return os.fsdecode(done.stdout or done.stderr).strip()


def _missing(language: Language, reason: str) -> ToolchainMissingError:
    how = f" ({language.install})" if language.install else ""
    fix = f"Install {language.name}{how}, or name another program in judge.yaml."
    return ToolchainMissingError(reason, fix)


def version_of(language: Language, toolchain: Toolchain) -> str:
    """Returns the first line that the toolchain prints for its version, or "" if it fails."""
    try:
        reply = _ask(language, toolchain.program, *language.version)
    except ToolchainMissingError:
        return ""
    # Kotlin's first line can be a warning of the Java that runs it.
    return next((line for line in reply.splitlines() if " warning: " not in line), "")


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


def find(language: Language, cache: Path) -> Toolchain:
    """Returns the language's toolchain. Raises ToolchainMissingError if it is not installed."""
    installation = _behind_shim(language, _first_installed(language), cache)
    tools = _other_tools(language, installation.program)
    programs = [installation.program, *tools.values()]

    readable = list(installation.readable)
    for program in programs:
        readable += _surroundings(program)
    for glob in language.readable:
        pattern = Path(os.path.expanduser(glob))
        readable += map(str, pattern.parent.glob(pattern.name))

    search_path = dict.fromkeys([*map(os.path.dirname, programs), *_SYSTEM_PATH])
    env = installation.env | {"PATH": ":".join(search_path)}
    toolchain = Toolchain(
        program=installation.program,
        tools=tuple(tools.items()),
        readable=tuple(readable),
        env=tuple(env.items()),
        identity=repr([_stamp(program) for program in programs]),
    )
    # The date of a wrapper script says nothing about the compiler behind it.
    if language.family.is_native and _is_script(toolchain.program):
        return toolchain._replace(identity=toolchain.identity + version_of(language, toolchain))
    return toolchain


def _first_installed(language: Language) -> str:
    for name in language.program:
        path = shutil.which(os.path.expanduser(name))
        if path:
            return os.path.abspath(path)
    raise _missing(language, f"{language.program[0]} is not installed")


def _behind_shim(language: Language, program: str, cache: Path) -> _Installation:
    """Asks a program, which may be a shim such as pyenv's, where the real one is.

    The first line of the reply is that program, or the folder that has it under `bin/`. Each
    further line is a path to be made readable, or `NAME=value`.
    """
    if not language.locate:
        return _Installation(program, readable=[], env={})
    command = (program, *language.locate)
    reply = remembered_reply(command, cache, ask=lambda: _ask(language, *command))
    location, *lines = reply.split("\n")
    readable = []
    env = {}
    for line in lines:
        if line.startswith("/"):
            readable.append(line)
        elif "=" in line:
            name, _, value = line.partition("=")
            env[name] = value
    if os.path.isdir(location):
        readable.append(location)
        program = shutil.which(os.path.basename(program), path=f"{location}/bin") or program
    elif os.path.isfile(location):
        program = location
    return _Installation(program, readable, env)


def _other_tools(language: Language, program: str) -> dict[str, str]:
    """Finds what the commands start with, such as `java`, preferably beside the compiler."""
    tools = {}
    for command in (language.compile, language.run):
        if not command or "{" in command[0]:
            continue
        name = command[0]
        beside = shutil.which(name, path=os.path.dirname(os.path.realpath(program)))
        tool = beside or shutil.which(os.path.expanduser(name))
        if tool is None:
            raise _missing(language, f"{name} is not installed")
        tools[name] = os.path.abspath(tool)
    return tools


def _stamp(program: str) -> tuple[str, int, int]:
    status = os.stat(program)
    return os.path.realpath(program), status.st_size, status.st_mtime_ns

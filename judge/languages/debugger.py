"""Says how to build a program for a debugger, and how to start that."""

import os
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

from judge.languages.language import Language, expand
from judge.languages.program import Program
from judge.languages.sources import Sources
from judge.model.errors import UsageError

_PDB = Path(__file__).parent / "programs" / "debug_python.py"


class Start(NamedTuple):
    """The command that starts a debugger, with its working folder and its environment."""

    argv: tuple[str, ...]
    folder: Path
    env: dict[str, str]


def installed(language: Language) -> tuple[str, ...]:
    """Returns the command of the language's first debugger that is installed."""
    for template in language.debuggers:
        if "{" in template[0] or shutil.which(template[0]):
            return template
    names = " or ".join(template[0] for template in language.debuggers)
    fix = f"Install {names}." if names else "Name one under 'debuggers:' in judge.yaml."
    raise UsageError(f"there is no debugger for {language.name}", fix)


def unoptimised(language: Language) -> Language:
    """Returns the language with the flags under which a debugger can show every variable."""
    language = language.for_debugging()
    if language.family.is_native:
        return language._replace(flags=(*language.flags, "-g", "-O0"))
    return language


def with_real_paths(sources: Sources, language: Language) -> Sources:
    """Makes C files name their originals, so that `break a.cpp:12` works."""
    if not language.family.is_native:
        return sources
    files = dict(sources.files)
    for name, path in sources.paths.items():
        quoted = os.fsencode(os.path.abspath(path)).replace(b"\\", b"\\\\").replace(b'"', b'\\"')
        files[name] = b'#line 1 "%s"\n%s' % (quoted, files[name])
    return sources._replace(files=files)


def start(
    template: tuple[str, ...], program: Program, source: Path, folder: Path, data: str
) -> Start:
    """Returns how to start a debugger in `folder`, on the input that is named `data`."""
    values = {
        "program": program.toolchain.program,
        "build": program.entry.files,
        "main": program.main,
        "source": _file_to_debug(program, source),
        # gdb and lldb hand the name to a shell, whereas pdb gets it as an argument.
        "input": data if program.language.family.is_python else shlex.quote(data),
        "pdb": _PDB,
    }
    env = {**os.environ, **dict(program.env), "LOCAL": "1"}
    env["ASAN_OPTIONS"] = "detect_leaks=0:abort_on_error=1"
    return Start(expand(template, values), folder, env)


def _file_to_debug(program: Program, source: Path) -> Path:
    """Returns the user's own main file, or the build's if a grader starts in its place."""
    users_main, _ = program.names
    if program.main != users_main:
        return program.entry.files / program.main
    if source.is_dir():
        return source.absolute() / program.main
    return source.absolute()

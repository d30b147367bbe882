"""Runs a language's compiler in the sandbox, with the fallbacks that keep a verdict fair.

A build first tries the newest standard and two shortcuts: `fast_flags` and the precompiled header.
None of these may be the reason for a CE, so after a failure it is tried again without them.
"""

import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from judge.digests import digest_of
from judge.languages.cache import BuildCache, CachedBuild
from judge.languages.errors import CompileError
from judge.languages.language import Language
from judge.languages.program import in_users_terms, make_command
from judge.languages.sources import Sources
from judge.languages.toolchain import Toolchain
from judge.model.errors import MachineError
from judge.model.text import shorten
from judge.model.units import MIB
from judge.sandbox.command import Caps, Command, Outcome
from judge.sandbox.diagnosis import denial_hint, how_it_ended
from judge.sandbox.interface import Sandbox

LIBRARY_CACHE = ".compilers-cache"
"""The folder in a build that the language's `cache_variable` names."""

_CAPS = Caps(cpu_s=60, idle_s=10, memory_bytes=2048 * MIB, output_bytes=16 * MIB)
_SYNTAX_CHECK = Path(__file__).parent / "programs" / "syntax" / "main.py"
_LONGEST_MESSAGE = 6000
_KEPT_STDOUT = 32 * 1024
_CHOOSE_LINKER = "-fuse-ld="
_FLAGS_STANDARD = ""
"""In place of a standard's flag, this means the standard that the language's `flags` choose."""


class HeaderRecipe(NamedTuple):
    """How to make a precompiled header."""

    cache_key: str
    command: tuple[str, ...]


class Compilation(NamedTuple):
    """The compiling of one program, whose files have been written to `folder`."""

    sources: Sources
    folder: Path
    language: Language
    toolchain: Toolchain
    is_sanitized: bool
    sandbox: Sandbox
    may_start_warm: bool
    wall_s: float
    """A limit on each run of the compiler, besides the usual ones."""
    readable: tuple[str, ...]
    libraries: tuple[Path, ...]
    cache: BuildCache
    want_header: Callable[[HeaderRecipe], None]

    def run(self) -> bytes:
        """Compiles the program, and returns any warnings. Raises CompileError or MachineError."""
        newest = self._under_newest_standard()
        outcome = newest
        if outcome is None or not (outcome.succeeded or outcome.stopped):
            outcome = self._under_standard(_FLAGS_STANDARD)
        if not outcome.succeeded:
            raise self._error(newest or outcome)
        return _printed(outcome)[:_LONGEST_MESSAGE]

    def _under_newest_standard(self) -> Outcome | None:
        """Compiles under the first of `standards` that the compiler knows, if it knows any."""
        for standard in self.language.standards:
            # An empty build under this key records that the compiler does not know the standard.
            refusal_key = digest_of((self.toolchain.identity, "refuses", standard))
            if self.cache.get(refusal_key):
                continue
            outcome = self._under_standard(standard)
            if not _refuses_flag(outcome, standard):
                return outcome
            with self.cache.draft() as nothing:
                self.cache.put(refusal_key, nothing, {})
        return None

    def _under_standard(self, standard: str) -> Outcome:
        flags = self.language.flags_for(standard)
        fast_flags = tuple(filter(self._is_available, self.language.fast_flags))
        if self.is_sanitized:
            flags += self.language.sanitize_flags
            fast_flags = ()
        recipe = self._header_recipe(flags)
        header = self.cache.get(recipe.cache_key) if recipe else None

        if fast_flags or header:
            outcome = self._with_shortcuts(flags, fast_flags, header)
        else:
            outcome = self._attempt(flags)
        if recipe and not header and _has_read_source(outcome):
            self.want_header(recipe)
        if b"relocation truncated" in outcome.stderr:  # global arrays of over 2 GiB
            outcome = self._attempt((*flags, "-mcmodel=large"))
        return outcome

    def _is_available(self, flag: str) -> bool:
        """Says whether a flag can work here. One that names a missing linker cannot."""
        if not flag.startswith(_CHOOSE_LINKER):
            return True
        linker = "ld." + flag.removeprefix(_CHOOSE_LINKER)
        return shutil.which(linker, path=dict(self.toolchain.env)["PATH"]) is not None

    def _with_shortcuts(
        self, flags: tuple[str, ...], fast_flags: tuple[str, ...], header: CachedBuild | None
    ) -> Outcome:
        """Compiles with the shortcuts, and again without them if they may have made it fail."""
        try:
            outcome = self._attempt(flags + fast_flags, header)
        except MachineError:  # a precompiled header needs more memory than the plain one
            return self._attempt(flags)
        if outcome.stopped or _has_read_source(outcome):
            return outcome
        return self._attempt(flags)

    def _attempt(self, flags: tuple[str, ...], header: CachedBuild | None = None) -> Outcome:
        """Runs the compiler once. A failure of the machine is raised, so that it is never a CE."""
        outcome = self.sandbox.run(self._command(flags, header))
        if not outcome.succeeded and outcome.wall_s < self.wall_s:
            from judge.languages.machine_failure import machine_failure

            cause = machine_failure(outcome, self.folder, self.sources.files.values())
            if cause:
                raise MachineError(f"{cause}, so it could not be built")
        return outcome

    def _command(self, flags: tuple[str, ...], header: CachedBuild | None) -> Command:
        language = self.language
        include_folders = self.libraries
        readable = self.readable
        if header:
            include_folders = (header.files, *include_folders)
            readable = (*readable, str(header.files))
        values: dict[str, object] = {
            "flags": flags,
            "includes": tuple(f"-I{folder}" for folder in include_folders),
            "sources": tuple(f"./{name}" for name in self.sources.units),
            "main": f"./{self.sources.main}",
            "build": self.folder,
            "syntax_check": _SYNTAX_CHECK,
        }
        caps = _CAPS._replace(wall_s=self.wall_s)
        command = make_command(language, self.toolchain, language.compile, values, caps)
        if str(_SYNTAX_CHECK) in command.argv:
            script = (_SYNTAX_CHECK.parent, command.argv.index(str(_SYNTAX_CHECK)))
            command = command._replace(script=script, warm=self.may_start_warm and language.warm)
        if language.cache_variable:
            variable = (language.cache_variable, str(self.folder / LIBRARY_CACHE))
            command = command._replace(env=(*command.env, variable))
        return command._replace(readable=readable, workdir=self.folder)

    def _header_recipe(self, flags: tuple[str, ...]) -> HeaderRecipe | None:
        """Returns how to make the precompiled header, if this build could use one."""
        language = self.language
        if not language.precompile:
            return None
        from judge.languages import header

        if not any(header.could_use(self.sources.files[name]) for name in self.sources.units):
            return None
        if any((folder / header.HEADER).exists() for folder in self.libraries):
            return None  # the user has a header of that name
        values: dict[str, object] = {"flags": flags, "header": header.HEADER}
        argv = make_command(language, self.toolchain, language.precompile, values, _CAPS).argv
        return HeaderRecipe(digest_of((self.toolchain.identity, argv)), argv)

    def _error(self, outcome: Outcome) -> CompileError:
        from judge.languages.diagnosis import compile_hint

        printed = _printed(outcome)
        message = in_users_terms(printed, self.sources.paths).strip()
        if outcome.stopped or not message:
            message = f"the compiler {how_it_ended(outcome)}\n{message}".strip()
        short = shorten(message, _LONGEST_MESSAGE)
        hint = compile_hint(short, self.sources) or denial_hint(outcome, self.sandbox.protections)
        error = CompileError(f"{short}\n{hint}".strip())
        error.has_timed_out = outcome.stopped in ("cpu", "idle")
        error.uncut = f"{message}\n{hint}".strip()
        error.said = printed.decode(errors="replace")
        return error


def _printed(outcome: Outcome) -> bytes:
    return outcome.stdout.read(_KEPT_STDOUT) + outcome.stderr


def _has_read_source(outcome: Outcome) -> bool:
    """Says whether the compiler succeeded, or failed on a line of the source."""
    if outcome.succeeded:
        return True
    from judge.languages.machine_failure import blames_source

    return blames_source(outcome.stderr)


def _refuses_flag(outcome: Outcome, flag: str) -> bool:
    """Says whether the compiler refused this flag, and so never read the source."""
    if outcome.succeeded or outcome.stopped:
        return False
    first_line = outcome.stderr.partition(b"\n")[0].decode(errors="replace")
    name, _, value = flag.lstrip("-").partition("=")
    has_line_number = re.search(r":\d+:", first_line)
    return name in first_line and value in first_line and not has_line_number

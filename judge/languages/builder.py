"""Builds programs in the sandbox, through the cache."""

import contextlib
import hashlib
import os
import re
import shutil
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from judge.languages import toolchain as toolchains
from judge.languages.cache import BuildCache, Entry
from judge.languages.language import Language
from judge.languages.program import Program, in_users_terms, make_command
from judge.languages.settings import Settings
from judge.languages.sources import CompileError, Sources
from judge.languages.toolchain import Toolchain
from judge.model.errors import MachineError, ToolchainMissingError
from judge.model.text import shorten
from judge.model.units import MIB
from judge.sandbox.command import Caps, Command, Outcome
from judge.sandbox.diagnosis import denial_hint, how_it_ended
from judge.sandbox.interface import Sandbox
from judge.sandbox.visibility import SYSTEM, visible

_CAPS = Caps(cpu_s=60, idle_s=10, memory_bytes=2048 * MIB, output_bytes=16 * MIB)
_SYNTAX_CHECK = Path(__file__).parent / "programs" / "syntax" / "main.py"
_LONGEST_MESSAGE = 6000
_OWN_CACHE = ".compilers-cache"

_HeaderRecipe = tuple[str, tuple[str, ...]]
"""The key of a precompiled header in the cache, and the command that makes it."""


class BuildKey(NamedTuple):
    """Everything that can change a build."""

    language: Language
    toolchain: str
    sources: tuple[tuple[str, str], ...]
    entry: tuple[object, ...]
    includes: str
    sanitized: bool
    confined: bool
    """An unconfined compiler could have read an answer."""

    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:32]


class HiddenPaths(NamedTuple):
    """What a program must not read, even below a folder that it may."""

    always: tuple[Path, ...] = ()
    unless_included: tuple[Path, ...] = ()


class BuildState:
    """What the builders of all jobs have in common."""

    def __init__(self, cache: Path) -> None:
        self.cache = BuildCache(cache)
        self.readable: dict[object, tuple[str, ...]] = {}
        self.warming = threading.Lock()
        self.unknown_standards: set[tuple[str, str]] = set()
        self._finding: dict[Language, threading.Lock] = {}
        self._toolchains: dict[Language, Toolchain | ToolchainMissingError] = {}
        self._wanted_header: _HeaderRecipe | None = None

    def toolchain(self, language: Language) -> Toolchain:
        """Finds a language's toolchain, once. Raises ToolchainMissingError."""
        with self._finding.setdefault(language, threading.Lock()):
            if language not in self._toolchains:
                try:
                    self._toolchains[language] = toolchains.find(language)
                except ToolchainMissingError as error:
                    self._toolchains[language] = error
        found = self._toolchains[language]
        if isinstance(found, ToolchainMissingError):
            raise ToolchainMissingError(found.problem, found.fix)
        return found

    def want_header(self, recipe: _HeaderRecipe) -> None:
        """Starts to precompile a header that is wanted twice; once, it waits until the end."""
        if recipe == self._wanted_header:
            self.start_wanted_header()
        self._wanted_header = self._wanted_header or recipe

    def start_wanted_header(self) -> None:
        if self._wanted_header:
            from judge.languages import header

            header.start_builder(self.cache.folder.parent, *self._wanted_header)


class Builder:
    """Builds the programs of one job. It looks at the user's libraries once."""

    def __init__(self, state: BuildState, settings: Settings, sandbox: Sandbox, warm: bool) -> None:
        self.settings = settings
        self.toolchain = state.toolchain
        self._state = state
        self._sandbox = sandbox
        self._warm = warm
        self._cache = state.cache
        self._lock = threading.Lock()
        self._includes: dict[str, str] = {}

    def key(self, sources: Sources, language: Language, sanitized: bool = False) -> BuildKey:
        with self._lock:
            if language.id not in self._includes:
                folders = (*self.settings.includes, *language.header_folders)
                self._includes[language.id] = _signature(folders)
        contents = sorted(sources.files.items())
        return BuildKey(
            language,
            self.toolchain(language).identity,
            tuple((name, hashlib.sha256(content).hexdigest()) for name, content in contents),
            (sources.main, sources.units, sources.has_grader),
            self._includes[language.id],
            sanitized,
            self._sandbox.protections.in_force["files"],
        )

    def build(
        self, sources: Sources, language: Language, private: HiddenPaths, sanitize: bool = False
    ) -> Program:
        """Raises CompileError, or ToolchainMissingError."""
        key = self.key(sources, language, sanitize and bool(language.sanitize_flags))
        readable = self._readable_for(language, private)
        try:
            entry = self._cache.get(key.digest()) or self._make(key, sources, readable)
        except OSError as error:
            raise MachineError(f"could not store a build: {error}") from error
        includes = os.pathsep.join(map(str, self.settings.includes))
        return Program(
            language,
            self.toolchain(language),
            entry,
            entry.notes["main"],
            sources.names,
            sources.paths,
            readable,
            (("PYTHONPATH", includes),) if includes and language.kind == "python" else (),
            key.sanitized,
            {name: sources.files[name] for name in sources.data},
        )

    def _readable_for(self, language: Language, private: HiddenPaths) -> tuple[str, ...]:
        key = language, self.settings.includes, private
        if key not in self._state.readable:
            includes = (*self.settings.includes, *language.header_folders)
            usual = (Path.home(), Path("/tmp"), Path(os.environ.get("TMPDIR") or "/tmp"))
            hidden = [p for p in (*usual, *private.unless_included) if p.resolve() not in includes]
            self._state.readable[key] = visible(
                (*SYSTEM, *self.toolchain(language).readable, *includes),
                (*hidden, *private.always, self._sandbox.cache),
            )
        return self._state.readable[key]

    def _make(self, key: BuildKey, sources: Sources, readable: tuple[str, ...]) -> Entry:
        language = key.language
        with self._cache.draft() as folder:
            for name, content in sources.files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
                (folder / name).chmod(0o755)
            with self._compilers_cache(key, sources, readable, folder) as shared:
                said = (
                    self._compile(key, sources, readable + shared, folder)
                    if language.compile
                    else b""
                )
            main: str | None = sources.main
            if language.kind == "jvm":
                main = _main_class(sources, folder)
            if main is None:
                raise CompileError("no class has a main method")
            # In the sandbox a compiler's own chmod does nothing.
            for path in folder.rglob("*") if language.kind != "python" else ():
                if not path.is_symlink():
                    path.chmod(0o755)
            return self._cache.put(
                key.digest(), folder, {"main": main, "warnings": said.decode(errors="replace")}
            )

    @contextlib.contextmanager
    def _compilers_cache(
        self, key: BuildKey, sources: Sources, readable: tuple[str, ...], folder: Path
    ) -> Iterator[tuple[str, ...]]:
        """Links a build to the library as built for our own program, and yields where that is.

        No stranger's code ever runs in that build, and no other can write to it.
        """
        language = key.language
        name = f"main{language.extensions[0]}" if language.cache_program else ""
        ours = Sources({name: language.cache_program.encode()}, name, (name,), name)
        if not name or sources == ours:
            yield ()
            return
        with self._state.warming:
            own_key = self.key(ours, language, key.sanitized)
            entry = self._cache.get(own_key.digest())
            with contextlib.suppress(CompileError):  # then each build does without
                entry = entry or self._make(own_key, ours, readable)
        with contextlib.suppress(OSError):
            if entry:
                shutil.copytree(
                    entry.files / _OWN_CACHE, folder / _OWN_CACHE, copy_function=os.symlink
                )
        yield (str(entry.files),) if entry else ()
        shutil.rmtree(folder / _OWN_CACHE, ignore_errors=True)

    def _compile(
        self, key: BuildKey, sources: Sources, readable: tuple[str, ...], folder: Path
    ) -> bytes:
        """Tries the newest standard that there is, then that of the flags. Returns any warnings."""
        language = key.language
        failures: list[Outcome] = []
        for standard in (*language.standards, ""):
            if standard and (
                failures or (key.toolchain, standard) in self._state.unknown_standards
            ):
                continue
            outcome = self._run_compiler(
                key, language.flags_for(standard), sources, readable, folder
            )
            if outcome.succeeded:
                return (outcome.stdout.read(_LONGEST_MESSAGE) + outcome.stderr)[:_LONGEST_MESSAGE]
            if standard and not outcome.stopped and _is_about_flag(outcome, standard):
                self._state.unknown_standards.add((key.toolchain, standard))
                continue
            failures.append(outcome)
            if outcome.stopped:
                break
        raise self._compile_error(failures[0], sources)

    def _run_compiler(
        self,
        key: BuildKey,
        flags: tuple[str, ...],
        sources: Sources,
        readable: tuple[str, ...],
        folder: Path,
    ) -> Outcome:
        language = key.language
        flags += language.sanitize_flags if key.sanitized else ()

        def attempt(more: tuple[str, ...], header: Entry | None) -> Outcome:
            folders = (*([header.files] if header else []), *self.settings.includes)
            values: dict[str, object] = {
                "flags": flags + more,
                "includes": tuple(f"-I{each}" for each in folders),
                "sources": tuple(f"./{name}" for name in sources.units),
                "main": f"./{sources.main}",
                "build": folder,
                "syntax_check": _SYNTAX_CHECK,
            }
            command = self._command(language, language.compile, values)
            if str(_SYNTAX_CHECK) in command.argv:
                script = _SYNTAX_CHECK.parent, command.argv.index(str(_SYNTAX_CHECK))
                command = command._replace(script=script, warm=self._warm and language.warm)
            if language.cache_variable:
                own = language.cache_variable, str(folder / _OWN_CACHE)
                command = command._replace(env=(*command.env, own))
            allowed = (*readable, str(header.files)) if header else readable
            outcome = self._sandbox.run(command._replace(readable=allowed, workdir=folder))
            if not outcome.succeeded:
                _raise_if_machine_failed(outcome, sources, folder)
            return outcome

        shortcuts = () if key.sanitized else language.fast_flags
        wanted = self._header_recipe(key, sources, flags)
        header = self._cache.get(wanted[0]) if wanted else None
        try:
            outcome = attempt(shortcuts, header)
        except MachineError:  # a precompiled header needs more memory than the plain one
            if not (shortcuts or header):
                raise
            return attempt((), None)
        # A shortcut must never be the reason for a CE, so only an error in the source is final.
        in_source = re.search(rb":\d+:\d+: error: ", outcome.stderr)
        if wanted and not header and (in_source or outcome.succeeded):
            self._state.want_header(wanted)
        if outcome.exit_code and not outcome.stopped and (shortcuts or header) and not in_source:
            outcome = attempt((), None)
        if b"relocation truncated" in outcome.stderr:  # global arrays of over 2 GiB
            outcome = attempt(("-mcmodel=large",), None)
        return outcome

    def _compile_error(self, outcome: Outcome, sources: Sources) -> CompileError:
        from judge.languages.diagnosis import compile_hint

        said = outcome.stdout.read(_LONGEST_MESSAGE) + outcome.stderr
        message = shorten(in_users_terms(said, sources.paths).strip(), _LONGEST_MESSAGE)
        if outcome.stopped or not message:
            message = f"the compiler {how_it_ended(outcome)}\n{message}".strip()
        hint = compile_hint(message, sources) or denial_hint(outcome, self._sandbox.protections)
        error = CompileError(f"{message}\n{hint}".strip())
        error.said = said.decode(errors="replace")
        return error

    def _command(
        self, language: Language, template: tuple[str, ...], values: dict[str, object]
    ) -> Command:
        return make_command(language, self.toolchain(language), template, values, _CAPS)

    def _header_recipe(
        self, key: BuildKey, sources: Sources, flags: tuple[str, ...]
    ) -> _HeaderRecipe | None:
        """Returns how to make the precompiled header, if this build could use one."""
        language = key.language
        if not language.precompile:
            return None
        from judge.languages import header

        if not any(header.could_use(sources.files[name]) for name in sources.units):
            return None
        if any((folder / header.HEADER).exists() for folder in self.settings.includes):
            return None
        command = self._command(
            language, language.precompile, {"flags": flags, "header": header.HEADER}
        )
        name = hashlib.sha256(repr((key.toolchain, command.argv)).encode()).hexdigest()[:32]
        return name, command.argv


def _main_class(sources: Sources, folder: Path) -> str | None:
    from judge.languages.jvm import DamagedClassError, main_class

    try:
        return main_class(folder, sources.main, sources.has_grader)
    except DamagedClassError:
        if any(name.endswith((".class", ".jar")) for name in sources.files):
            raise CompileError("a .class or .jar file among the sources is damaged") from None
        raise MachineError("the compiler's output is damaged; the disk may be full") from None


def _raise_if_machine_failed(outcome: Outcome, sources: Sources, folder: Path) -> None:
    """Keeps a failure of the machine from becoming a CE, or a build under an older standard."""
    from judge.languages.machine_failure import machine_failure

    if cause := machine_failure(outcome, folder, sources.files.values()):
        raise MachineError(f"{cause}, so it could not be built")


def _is_about_flag(outcome: Outcome, flag: str) -> bool:
    """Says whether the compiler refused this flag, and so never read the source."""
    first_line = outcome.stderr.partition(b"\n")[0].decode(errors="replace")
    name, _, value = flag.lstrip("-").partition("=")
    return name in first_line and value in first_line and not re.search(r":\d+:", first_line)


def _signature(folders: Iterable[Path]) -> str:
    """Changes when any file below the folders does."""
    digest = hashlib.sha256()
    for folder in folders:
        for parent, subfolders, names in os.walk(folder):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            for path in (os.path.join(parent, name) for name in sorted(names)):
                if os.path.exists(path):
                    status = os.stat(path)
                    digest.update(repr((path, status.st_size, status.st_ctime_ns)).encode())
    return digest.hexdigest()

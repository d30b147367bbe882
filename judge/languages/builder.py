"""Builds programs through the cache.

A `Builder` works out a build's key, and looks for that in the cache. If it is not there, the
sources are written to a draft folder, compiled, and stored under the key.
"""

import contextlib
import math
import os
import shutil
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from judge.digests import digest_of
from judge.languages import toolchain as toolchains
from judge.languages.cache import BuildCache, CachedBuild
from judge.languages.compiler import LIBRARY_CACHE, Compilation, HeaderRecipe
from judge.languages.errors import CompileError
from judge.languages.language import Language
from judge.languages.program import Program
from judge.languages.settings import Settings
from judge.languages.sources import Sources
from judge.languages.toolchain import Toolchain
from judge.model.errors import MachineError, ToolchainMissingError
from judge.model.job import Options
from judge.sandbox.interface import Sandbox
from judge.sandbox.visibility import SYSTEM, visible

_EXECUTABLE = 0o755
_MOST_REMEMBERED_PLACES = 32


class BuildKey(NamedTuple):
    """Everything that can change a build."""

    language: Language
    toolchain: str
    """The toolchain's identity."""
    sources: tuple[tuple[str, str], ...]
    """The name and the digest of each file."""
    entry: tuple[object, ...]
    """What decides which files are compiled, and which one starts."""
    includes: str
    """A digest of the state of the user's libraries."""
    sanitized: bool
    confined: bool
    """Whether the compiler's reading was restricted. If not, it could have read an answer."""

    def digest(self) -> str:
        return digest_of(self)


class HiddenPaths(NamedTuple):
    """What a program must not read, even below a folder that it may."""

    always: tuple[Path, ...] = ()
    unless_included: tuple[Path, ...] = ()
    """Folders that become readable if the user lists that very folder under `include:`."""


class BuildState:
    """What the builders of all jobs have in common."""

    def __init__(self, cache: Path) -> None:
        self.cache = BuildCache(cache)
        self.readable: dict[object, tuple[str, ...]] = {}
        """A cache of the paths that programs may read."""
        self.library_cache_lock = threading.Lock()
        self._toolchain_locks: dict[Language, threading.Lock] = {}
        self._toolchains: dict[Language, Toolchain | ToolchainMissingError] = {}
        self._wanted_header: HeaderRecipe | None = None

    def toolchain(self, language: Language) -> Toolchain:
        """Finds a language's toolchain, once. Raises ToolchainMissingError."""
        with self._toolchain_locks.setdefault(language, threading.Lock()):
            if language not in self._toolchains:
                try:
                    self._toolchains[language] = toolchains.find(language, self.cache.folder.parent)
                except ToolchainMissingError as error:
                    self._toolchains[language] = error
        result = self._toolchains[language]
        if isinstance(result, ToolchainMissingError):
            raise ToolchainMissingError(result.problem, result.fix)
        return result

    def want_header(self, recipe: HeaderRecipe) -> None:
        """Notes that a build could have used a precompiled header.

        Making one would slow a single build down, so that is left until the session ends, unless
        a second build wants the same header.
        """
        if self._wanted_header is None:
            self._wanted_header = recipe
        elif recipe == self._wanted_header:
            self.start_wanted_header()

    def start_wanted_header(self) -> None:
        """Starts to precompile the header in the background, if a build has wanted one."""
        recipe = self._wanted_header
        if recipe:
            from judge.languages import header

            header.start_builder(self.cache.folder.parent, recipe.cache_key, recipe.command)


class Builder:
    """Builds the programs of one job. It looks at the user's libraries once."""

    def __init__(
        self, state: BuildState, settings: Settings, sandbox: Sandbox, options: Options
    ) -> None:
        self.settings = settings
        self.toolchain = state.toolchain
        self._state = state
        self._sandbox = sandbox
        self._options = options
        self._cache = state.cache
        self._lock = threading.Lock()
        self._library_digests: dict[str, str] = {}

    def key(self, sources: Sources, language: Language, sanitized: bool = False) -> BuildKey:
        with self._lock:
            if language.id not in self._library_digests:
                self._library_digests[language.id] = _digest_of_folders(self._libraries(language))
        files = sorted(sources.files.items())
        return BuildKey(
            language=language,
            toolchain=self.toolchain(language).identity,
            sources=tuple((name, digest_of(content)) for name, content in files),
            entry=(sources.main, sources.units, sources.has_grader),
            includes=self._library_digests[language.id],
            sanitized=sanitized,
            confined=self._sandbox.protections.in_force["files"],
        )

    def build(
        self, sources: Sources, language: Language, private: HiddenPaths, sanitize: bool = False
    ) -> Program:
        """Returns the program. Raises CompileError, ToolchainMissingError or MachineError."""
        key = self.key(sources, language, sanitize and bool(language.sanitize_flags))
        readable = self._readable_for(language, private)
        try:
            entry = self._cache.get(key.digest()) or self._make(key, sources, readable)
        except OSError as error:
            raise MachineError(f"could not store a build: {error}") from error
        return Program(
            language=language,
            toolchain=self.toolchain(language),
            entry=entry,
            main=entry.notes["main"],
            names=sources.names,
            paths=sources.paths,
            readable=readable,
            env=(
                *language.family.library_env(self.settings.includes),
                *language.family.start_up_env(sources, language),
            ),
            sanitized=key.sanitized,
            data={name: sources.files[name] for name in sources.data},
        )

    def _libraries(self, language: Language) -> tuple[Path, ...]:
        return (*self.settings.includes, *language.header_folders)

    def _readable_for(self, language: Language, private: HiddenPaths) -> tuple[str, ...]:
        """Returns the paths that the compiler and the program may read."""
        cache_key = (language, self.settings.includes, private)
        readable = self._state.readable.get(cache_key)
        if readable is None:
            readable = self._find_readable(language, private)
            if len(self._state.readable) >= _MOST_REMEMBERED_PLACES:
                self._state.readable.clear()
            self._state.readable[cache_key] = readable
        return readable

    def _find_readable(self, language: Language, private: HiddenPaths) -> tuple[str, ...]:
        libraries = self._libraries(language)
        personal = (Path.home(), Path("/tmp"), Path(os.environ.get("TMPDIR") or "/tmp"))
        hidden = [
            path
            for path in (*personal, *private.unless_included)
            if path.resolve() not in libraries
        ]
        return visible(
            (*SYSTEM, *self.toolchain(language).readable, *libraries),
            (*hidden, *private.always, self._sandbox.cache),
        )

    def _make(self, key: BuildKey, sources: Sources, readable: tuple[str, ...]) -> CachedBuild:
        """Builds a program, and stores it in the cache."""
        family = key.language.family
        with self._cache.draft() as folder:
            _write_sources(sources, folder)
            with self._library_cache(key, sources, readable, folder) as also_readable:
                warnings = self._compile(key, sources, readable + also_readable, folder)
            notes = {"main": family.entry_point(sources, folder), "warnings": warnings}
            if not family.is_python:  # whose build makes no files
                _make_executable(folder)
            return self._cache.put(key.digest(), folder, notes)

    def _compile(
        self, key: BuildKey, sources: Sources, readable: tuple[str, ...], folder: Path
    ) -> str:
        """Runs the compiler, if the language has one. Returns any warnings."""
        if not key.language.compile:
            return ""
        is_library = sources == _cache_program(key.language)  # which is not the caller's to limit
        compilation = Compilation(
            sources=sources,
            folder=folder,
            language=key.language,
            toolchain=self.toolchain(key.language),
            is_sanitized=key.sanitized,
            sandbox=self._sandbox,
            may_start_warm=not self._options.cold,
            wall_s=math.inf if is_library else self._options.compile_limit_s,
            readable=readable,
            libraries=self.settings.includes,
            cache=self._cache,
            want_header=self._state.want_header,
        )
        return compilation.run().decode(errors="replace")

    @contextlib.contextmanager
    def _library_cache(
        self, key: BuildKey, sources: Sources, readable: tuple[str, ...], folder: Path
    ) -> Iterator[tuple[str, ...]]:
        """Lends a build the compiled standard library, and yields the paths that it must read.

        Go compiles its library on first use, which is slow. So the language's `cache_program` is
        built once, and other builds get links to the cache that this filled. No stranger's code
        runs in that build, and no other build can write to it.
        """
        cache_program = _cache_program(key.language)
        if cache_program is None or cache_program == sources:
            yield ()
            return
        lender = self._build_cache_program(cache_program, key, readable)
        if lender:
            with contextlib.suppress(OSError):
                shutil.copytree(
                    lender.files / LIBRARY_CACHE, folder / LIBRARY_CACHE, copy_function=os.symlink
                )
            yield (str(lender.files),)
        else:
            yield ()
        shutil.rmtree(folder / LIBRARY_CACHE, ignore_errors=True)

    def _build_cache_program(
        self, sources: Sources, borrower: BuildKey, readable: tuple[str, ...]
    ) -> CachedBuild | None:
        with self._state.library_cache_lock:
            key = self.key(sources, borrower.language, borrower.sanitized)
            try:
                return self._cache.get(key.digest()) or self._make(key, sources, readable)
            except CompileError:  # then each build compiles the library for itself
                return None


def _cache_program(language: Language) -> Sources | None:
    if not language.cache_program:
        return None
    name = "main" + (language.extensions[0] if language.extensions else "")
    return Sources({name: language.cache_program.encode()}, main=name, units=(name,), name=name)


def _write_sources(sources: Sources, folder: Path) -> None:
    for name, content in sources.files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        path.chmod(_EXECUTABLE)


def _make_executable(folder: Path) -> None:
    """Does for a compiler's output what its own chmod cannot do in the sandbox."""
    for path in folder.rglob("*"):
        if not path.is_symlink():
            path.chmod(_EXECUTABLE)


def _digest_of_folders(folders: Iterable[Path]) -> str:
    """Returns a digest that changes when any file below the folders does."""
    stamps = []
    for folder in folders:
        for parent, subfolders, names in os.walk(folder):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            for name in sorted(names):
                path = os.path.join(parent, name)
                if os.path.exists(path):
                    status = os.stat(path)
                    stamps.append((path, status.st_size, status.st_ctime_ns))
    return digest_of(stamps)

"""Builds programs in the sandbox, through the cache."""

import hashlib
import os
import re
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from judge.languages import toolchain as toolchains
from judge.languages.cache import BuildCache, Entry
from judge.languages.language import Language, Languages
from judge.languages.program import Program, in_users_terms, make_command
from judge.languages.sources import CompileError, Sources
from judge.languages.toolchain import Toolchain
from judge.model.errors import JudgeError, ToolchainMissingError
from judge.model.units import MIB
from judge.sandbox.command import Caps, Command, Outcome
from judge.sandbox.diagnosis import denial_hint, disk_is_full, how_it_ended
from judge.sandbox.sandbox import Sandbox
from judge.sandbox.visibility import SYSTEM, visible

_CAPS = Caps(cpu_s=60, idle_s=10, memory_bytes=2048 * MIB, output_bytes=16 * MIB)
_SYNTAX_CHECK = Path(__file__).parent / "programs" / "syntax" / "main.py"
_LONGEST_MESSAGE = 6000


class BuildKey(NamedTuple):
    """Everything that can change a build."""

    language: Language
    toolchain: str
    sources: tuple[tuple[str, str], ...]
    main: str
    includes: str
    sanitized: bool
    confined: bool
    """An unconfined compiler could have read an answer."""

    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:32]


class Secrets(NamedTuple):
    """What a program must not read, even below a folder that it may."""

    always: tuple[Path, ...] = ()
    unless_included: tuple[Path, ...] = ()


class Builder:
    def __init__(self, languages: Languages, sandbox: Sandbox, warm: bool) -> None:
        self.languages = languages
        self._sandbox = sandbox
        self._warm = warm
        self._cache = BuildCache(sandbox.cache)
        self._lock = threading.Lock()
        self._finding = {language: threading.Lock() for language in languages.by_id}
        self._toolchains: dict[str, Toolchain | ToolchainMissingError] = {}
        self._readable: dict[tuple[str, Secrets], tuple[str, ...]] = {}
        self._includes: dict[str, str] = {}
        self._wanted_header: tuple[str, tuple[str, ...]] | None = None

    def toolchain(self, language: Language) -> Toolchain:
        with self._finding[language.id]:
            if language.id not in self._toolchains:
                try:
                    self._toolchains[language.id] = toolchains.find(language)
                except ToolchainMissingError as error:
                    self._toolchains[language.id] = error
        found = self._toolchains[language.id]
        if isinstance(found, ToolchainMissingError):
            raise ToolchainMissingError(found.problem, found.fix)
        return found

    def key(self, sources: Sources, language: Language, sanitized: bool = False) -> BuildKey:
        with self._lock:
            if language.id not in self._includes:
                folders = (*self.languages.includes, *language.header_folders)
                self._includes[language.id] = _signature(folders)
        contents = sorted(sources.files.items())
        return BuildKey(
            language,
            self.toolchain(language).identity,
            tuple((name, hashlib.sha256(content).hexdigest()) for name, content in contents),
            sources.main,
            self._includes[language.id],
            sanitized,
            self._sandbox.protections.in_force["files"],
        )

    def build(
        self, sources: Sources, language: Language, secrets: Secrets, sanitize: bool = False
    ) -> Program:
        """Raises CompileError, or ToolchainMissingError."""
        key = self.key(sources, language, sanitize and bool(language.sanitize_flags))
        readable = self._readable_for(language, secrets)
        try:
            entry = self._cache.get(key.digest()) or self._make(key, sources, readable)
        except OSError as error:
            raise JudgeError(f"could not store a build: {error}") from error
        includes = os.pathsep.join(map(str, self.languages.includes))
        return Program(
            language,
            self.toolchain(language),
            entry,
            entry.notes["main"],
            sources.names,
            readable,
            (("PYTHONPATH", includes),) if includes and language.kind == "python" else (),
            key.sanitized,
            {name: sources.files[name] for name in sources.data},
        )

    def _readable_for(self, language: Language, secrets: Secrets) -> tuple[str, ...]:
        if (language.id, secrets) not in self._readable:
            includes = (*self.languages.includes, *language.header_folders)
            usual = (Path.home(), Path("/tmp"), Path(os.environ.get("TMPDIR") or "/tmp"))
            hidden = [p for p in (*usual, *secrets.unless_included) if p.resolve() not in includes]
            self._readable[language.id, secrets] = visible(
                (*SYSTEM, *self.toolchain(language).readable, *includes),
                (*hidden, *secrets.always, self._sandbox.cache),
            )
        return self._readable[language.id, secrets]

    def _make(self, key: BuildKey, sources: Sources, readable: tuple[str, ...]) -> Entry:
        language = key.language
        with self._cache.draft() as folder:
            for name, content in sources.files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
                (folder / name).chmod(0o755)
            if language.compile:
                self._compile(key, sources, readable, folder)
            main: str | None = sources.main
            if language.kind == "jvm":
                from judge.languages.jvm import main_class

                main = main_class(folder, sources.main)
            if main is None:
                raise CompileError("no class has a main method")
            # In the sandbox a compiler's own chmod does nothing.
            for path in folder.rglob("*") if language.kind != "python" else ():
                if not path.is_symlink():
                    path.chmod(0o755)
            return self._cache.put(key.digest(), folder, {"main": main})

    def _compile(
        self, key: BuildKey, sources: Sources, readable: tuple[str, ...], folder: Path
    ) -> None:
        language = key.language

        def attempt(flags: tuple[str, ...], header: Entry | None) -> Outcome:
            folders = (*([header.files] if header else []), *self.languages.includes)
            values: dict[str, object] = {
                "flags": language.flags + flags,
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
            allowed = (*readable, str(header.files)) if header else readable
            return self._sandbox.run(command._replace(readable=allowed, workdir=folder))

        flags = language.sanitize_flags if key.sanitized else ()
        shortcuts = () if key.sanitized else language.fast_flags
        header = self._header(key, sources, flags)
        outcome = attempt(flags + shortcuts, header)
        # A shortcut must never be the reason for a CE, so only an error in the source is final.
        in_source = re.search(rb":\d+:\d+: error: ", outcome.stderr)
        if outcome.exit_code and not outcome.stopped and (shortcuts or header) and not in_source:
            outcome = attempt(flags, None)
        if b"relocation truncated" in outcome.stderr:  # global arrays of over 2 GiB
            outcome = attempt((*flags, "-mcmodel=large"), None)
        if outcome.succeeded:
            return
        if disk_is_full(outcome, folder):
            raise JudgeError("the disk is full")
        said = outcome.stdout.read(_LONGEST_MESSAGE) + outcome.stderr
        message = in_users_terms(said, sources.names).strip()
        if len(message) > _LONGEST_MESSAGE:
            message = message[:_LONGEST_MESSAGE] + "\n..."
        if outcome.stopped or not message:
            message = f"the compiler {how_it_ended(outcome)}\n{message}".strip()
        hint = denial_hint(outcome, self._sandbox.protections)
        raise CompileError(f"{message}\n{hint}".strip())

    def _command(
        self, language: Language, template: tuple[str, ...], values: dict[str, object]
    ) -> Command:
        return make_command(language, self.toolchain(language), template, values, _CAPS)

    def _header(self, key: BuildKey, sources: Sources, flags: tuple[str, ...]) -> Entry | None:
        if not key.language.precompile:
            return None
        from judge.languages import header

        if not any(header.could_use(sources.files[name]) for name in sources.units):
            return None
        if any((folder / header.HEADER).exists() for folder in self.languages.includes):
            return None
        name = key._replace(sources=(), main="", includes="", confined=False).digest()
        entry = self._cache.get(name)
        if entry is None:
            values: dict[str, object] = {"flags": key.language.flags + flags}
            values["header"] = header.HEADER
            wanted = name, self._command(key.language, key.language.precompile, values).argv
            # Wanted twice, it is worth making now; otherwise it waits until judging is over.
            if wanted == self._wanted_header:
                header.start_builder(self._sandbox.cache, *wanted)
            self._wanted_header = self._wanted_header or wanted
        return entry

    def close(self) -> None:
        if self._wanted_header:
            from judge.languages import header

            header.start_builder(self._sandbox.cache, *self._wanted_header)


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

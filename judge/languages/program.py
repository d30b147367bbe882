"""A built program, and the command that runs it."""

import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from judge.languages.cache import CachedBuild
from judge.languages.language import Language, expand
from judge.languages.toolchain import Toolchain
from judge.model.text import shorten
from judge.model.units import MIB
from judge.sandbox.command import Caps, Command, Outcome

_ENV = (("LANG", "C.UTF-8"), ("LC_ALL", "C.UTF-8"), ("ONLINE_JUDGE", "1"))
# The folder of a build, in the cache or as the sandbox shows it to a program.
_JUDGES_FOLDERS = (
    r"""/[^\s"'(]*/(?:judge-temporary-\w{16}/content/program\d|builds/[\w-]+/files)/"""
)
_QUOTED_SOURCE_LINE = r"^ *\d+ \|.*"
_SMALLEST_MEMORY_MIB = 16
_SMALLEST_HEAP_MIB = 20
_SMALLEST_STACK_KIB = 1024
_LARGEST_STACK_KIB = 1024 * 1024
_SANITIZER_ENV = (
    ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:handle_sigfpe=1:handle_sigill=1"),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
)


def placeholder_values(language: Language, caps: Caps) -> dict[str, object]:
    """Returns the values of the placeholders that follow from a language and a run's limits."""
    # Runtimes refuse to start with a tiny heap or a vast stack. The real limit is enforced anyway.
    return {
        "flags": language.flags,
        "memory_mib": max(_SMALLEST_MEMORY_MIB, caps.memory_bytes // MIB),
        "heap_mib": max(_SMALLEST_HEAP_MIB, (caps.memory_bytes - language.baseline) // MIB),
        "stack_kib": max(_SMALLEST_STACK_KIB, min(caps.stack_bytes // 1024, _LARGEST_STACK_KIB)),
    }


def make_command(
    language: Language,
    toolchain: Toolchain,
    template: tuple[str, ...],
    values: dict[str, object],
    caps: Caps,
) -> Command:
    """Returns the command that a language's template stands for, with its environment."""
    values = {"program": toolchain.program, **placeholder_values(language, caps), **values}
    tool, *arguments = expand(template, values)
    executable = dict(toolchain.tools).get(tool, tool)
    env = [(name, expand((value,), values)[0]) for name, value in language.env]
    return Command((executable, *arguments), caps, (*_ENV, *toolchain.env, *env))


@dataclass(frozen=True)
class Program:
    """A program that has been built. Its files stay in the cache for as long as this lives."""

    language: Language
    toolchain: Toolchain
    entry: CachedBuild
    main: str
    """The file, or the class, to start."""
    names: tuple[str, str]
    """The main source's name in the build, and for the user."""
    paths: Mapping[str, str]
    """The real path of each of the user's sources, by its name in the build."""
    readable: tuple[str, ...]
    env: tuple[tuple[str, str], ...] = ()
    sanitized: bool = False
    data: Mapping[str, bytes] = field(default_factory=dict)
    """The files that it finds in its working folder."""
    _commands: dict[Caps, Command] = field(default_factory=dict)

    @property
    def warnings(self) -> str:
        """What the compiler said, though it succeeded."""
        return self.in_users_terms(self.entry.notes.get("warnings", "").encode()).strip()

    def command(self, caps: Caps, args: Sequence[str] = (), warm: bool = True) -> Command:
        """Returns the command for one run. `warm` allows a warm start, where there is one."""
        if caps not in self._commands:
            self._commands[caps] = self._make_command(caps)
        command = self._commands[caps]
        files = {name: io.BytesIO(content) for name, content in self.data.items()}
        argv = (*command.argv, *args)
        return command._replace(argv=argv, warm=warm and command.warm, files=files)

    def _make_command(self, caps: Caps) -> Command:
        folder = self.entry.files
        values: dict[str, object] = {"build": folder, "main": self.main}
        command = make_command(self.language, self.toolchain, self.language.run, values, caps)
        env = command.env + self.env
        if self.sanitized:
            env += _SANITIZER_ENV
        source = f"{folder}/{self.main}"
        script = source if source in command.argv else f"{source}c"  # or its bytecode
        if self.language.family.is_python and script in command.argv:
            # The sandbox shows a script its own folder, and can start it in a warm interpreter.
            return command._replace(
                env=env,
                readable=self.readable,
                script=(folder, command.argv.index(script)),
                warm=self.language.warm,
            )
        return command._replace(env=env, readable=(*self.readable, str(folder)), warm=False)

    def said(self, outcome: Outcome, width: int = 2000) -> str:
        """Returns a run's stderr as it is shown to the user."""
        return shorten(self.in_users_terms(outcome.stderr).strip("\n"), width, keep_end=True)

    def in_users_terms(self, message: bytes) -> str:
        return in_users_terms(message, self.paths)


def in_users_terms(message: bytes, paths: Mapping[str, str]) -> str:
    """Decodes what a program said, with each source's real path for its name in the build."""
    text = message.decode(errors="backslashreplace")
    text = re.sub(_JUDGES_FOLDERS, "", text)
    names = "|".join(map(re.escape, sorted(paths, key=len, reverse=True)))
    whole_name = rf"(?<![\w/.-])(?:\./)*(?P<name>{names})(?!\w|\.\w)"
    # A line that a compiler quotes matches first, and so stays as it is.
    pattern = f"(?m){_QUOTED_SOURCE_LINE}|{whole_name}"
    return re.sub(pattern, lambda match: paths.get(match["name"], match[0]), text)

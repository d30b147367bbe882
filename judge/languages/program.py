"""A built program, and the command that runs it."""

import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from judge.languages.cache import Entry
from judge.languages.language import Language, expand
from judge.languages.toolchain import Toolchain
from judge.model.text import shorten
from judge.model.units import MIB
from judge.sandbox.command import Caps, Command, Outcome

_ENV = (("LANG", "C.UTF-8"), ("LC_ALL", "C.UTF-8"), ("ONLINE_JUDGE", "1"))
_JUDGES_FOLDERS = r"""/[^\s"'(]*/(?:judge-box-\w{16}/content/program\d|builds/[\w-]+/files)/"""
_SANITIZER_ENV = (
    ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:handle_sigfpe=1:handle_sigill=1"),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
)


def placeholder_values(language: Language, caps: Caps) -> dict[str, object]:
    # Runtimes refuse to start with a tiny heap or a vast stack. The real limit is enforced anyway.
    return {
        "flags": language.flags,
        "memory_mib": max(16, caps.memory_bytes // MIB),
        "heap_mib": max(20, (caps.memory_bytes - language.baseline) // MIB),
        "stack_kib": max(1024, min(caps.stack_bytes // 1024, 1 << 20)),
    }


def make_command(
    language: Language,
    toolchain: Toolchain,
    template: tuple[str, ...],
    values: dict[str, object],
    caps: Caps,
) -> Command:
    values = {"program": toolchain.program, **placeholder_values(language, caps), **values}
    first, *rest = expand(template, values)
    env = [(name, expand((value,), values)[0]) for name, value in language.env]
    return Command(
        (dict(toolchain.tools).get(first, first), *rest), caps, (*_ENV, *toolchain.env, *env)
    )


@dataclass(frozen=True)
class Program:
    language: Language
    toolchain: Toolchain
    entry: Entry
    main: str
    """The file, or the class, to start."""
    names: tuple[str, str]
    """The main source's name in the build, and for the user."""
    paths: Mapping[str, str]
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
        main = f"{folder}/{self.main}"
        is_script = self.language.kind == "python" and main in command.argv
        return command._replace(
            env=command.env + self.env + (_SANITIZER_ENV if self.sanitized else ()),
            readable=self.readable if is_script else (*self.readable, str(folder)),
            script=(folder, command.argv.index(main)) if is_script else None,
            warm=is_script and self.language.warm,
        )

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
    # A line that a compiler quotes stays as it is.
    pattern = rf"(?m)^ *\d+ \|.*|(?<![\w/.-])(?:\./)*({names})(?!\w|\.\w)"
    return re.sub(pattern, lambda found: paths.get(found[1], found[0]), text)

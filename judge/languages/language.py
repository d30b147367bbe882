"""A language's entry, and the choice of a language for a file."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from judge.languages import patterns
from judge.languages.families.general import Family
from judge.languages.families.registry import FAMILIES
from judge.languages.families.scripts import SCRIPTS
from judge.model.errors import UsageError, suggest
from judge.model.names import best_match, is_clutter
from judge.model.problem import Problem
from judge.model.programs import Helper, Solution
from judge.workspace.discovery import walk

PLACEHOLDER = re.compile(r"\{(?P<name>\w+)(?:\*(?P<factor>\d+(?:\.\d+)?))?\}")
"""A name in braces, perhaps with a factor: `{main}` or `{memory_mib*2}`."""
STANDARD_FLAGS = ("-std", "--std", "-ansi", "--edition")
"""How the flags start that choose a standard or an edition."""

# Matches `-Ilib` and `-I lib` in flags that each have a NUL in front.
_FOLDER_FLAG = r"\0-(?:I|isystem|iquote)\0?([^\0]+)"


class Language(NamedTuple):
    """A language's entry. docs/languages.md describes the keys that the fields come from."""

    id: str
    name: str = ""
    extensions: tuple[str, ...] = ()
    program: tuple[str, ...] = ()
    """The names of its compiler or interpreter. The first that is installed is used."""
    install: str = ""
    version: tuple[str, ...] = ("--version",)
    locate: tuple[str, ...] = ()
    readable: tuple[str, ...] = ()
    kind: str = "plain"
    """Selects its family. Ask `family` for anything that depends on this."""
    flags: tuple[str, ...] = ()
    standards: tuple[str, ...] = ()
    """Flags for newer standards than that of `flags`, the newest first."""
    include_path: tuple[Path, ...] = ()
    """Further folders from which the headers or modules that a program names are copied."""
    compile: tuple[str, ...] = ()
    precompile: tuple[str, ...] = ()
    fast_flags: tuple[str, ...] = ()
    sanitize_flags: tuple[str, ...] = ()
    debug_flags: tuple[str, ...] = ()
    debuggers: tuple[tuple[str, ...], ...] = ()
    cache_variable: str = ""
    """The environment variable that says where the compiler caches its standard library."""
    cache_program: str = ""
    """A source that is built once, to fill that cache."""
    template: Path | None = None
    run: tuple[str, ...] = ()
    env: tuple[tuple[str, str], ...] = ()
    warm: bool = False
    preloads: tuple[tuple[str, ...], ...] = ()
    """Groups of modules that a warm start may have imported already; see `quick_python`."""
    baseline: int = 0
    """The bytes of memory that its runtime needs to start."""
    out_of_memory: str = ""
    uncaught: str = ""
    uncaught_in_thread: str = ""
    hello: str = ""

    @property
    def family(self) -> Family:
        return FAMILIES[self.kind]

    @property
    def header_folders(self) -> list[Path]:
        """Returns the absolute folders that the flags name, which count like `include:` folders."""
        return [Path(folder) for folder in folders_in_flags(self.flags) if os.path.isabs(folder)]

    def for_debugging(self) -> "Language":
        """Returns the language as `--debug` builds and runs it."""
        return self._replace(flags=self.flags + self.debug_flags, env=(*self.env, ("LOCAL", "1")))

    def without_libraries(self) -> "Language":
        """Returns the language without the flags and folders that lead to the user's libraries."""
        remaining = re.sub(_FOLDER_FLAG, "", _joined(self.flags))
        return self._replace(flags=tuple(remaining.split("\0")[1:]), include_path=())

    def flags_for(self, standard: str) -> tuple[str, ...]:
        """Returns the flags with one of `standards` in place of their own, if one is given."""
        if not standard:
            return self.flags
        other_flags = [flag for flag in self.flags if not flag.startswith(STANDARD_FLAGS)]
        return (*other_flags, standard)

    def ran_out_of_memory(self, stderr: str) -> bool:
        return patterns.is_found(self.out_of_memory, stderr)

    def died_of_exception(self, stderr: str) -> bool:
        return patterns.is_found(self.uncaught, stderr)

    def lost_a_thread(self, stderr: bytes) -> bool:
        """Says whether an exception ended a thread, which leaves the exit code as it is."""
        if not stderr:
            return False
        return patterns.is_found(self.uncaught_in_thread, stderr.decode(errors="replace"))


def folders_in_flags(flags: tuple[str, ...]) -> list[str]:
    """Returns the folders that follow `-I`, `-isystem` and `-iquote`."""
    return re.findall(_FOLDER_FLAG, _joined(flags))


def _joined(flags: tuple[str, ...]) -> str:
    return "".join(f"\0{flag}" for flag in flags)


class UnknownLanguageError(UsageError):
    """A source's language cannot be told from its extension."""


class Languages(NamedTuple):
    """All the languages that are known."""

    by_id: Mapping[str, Language]
    """Those that claim extensions in `judge.yaml` come first, and so win over built-in ones."""

    def named(self, name: str) -> Language:
        """Returns the language with this id, name or extension. Raises UsageError."""
        for language in self.by_id.values():
            if name.lower() in (language.id.lower(), language.name.lower()):
                return language
        by_extension = self.of_file(f"file.{name}")
        if by_extension is None:
            raise UsageError(f"unknown language '{name}'", suggest(name, self.by_id))
        return by_extension

    def without_libraries(self) -> "Languages":
        """Returns the languages as a machine has them that lacks the user's libraries."""
        return Languages({name: entry.without_libraries() for name, entry in self.by_id.items()})

    def of_file(self, name: str) -> Language | None:
        """Returns the language that has this file's extension, if any."""
        extension = os.path.splitext(name)[1]
        for spelling in (extension, extension.lower()):  # `.C` is C++, but `.PY` is `.py`
            for language in self.by_id.values():
                if spelling in language.extensions:
                    return language
        return None

    def detect(self, path: Path, name: str | None = None, is_helper: bool = False) -> Language:
        """Returns the language of a source file or folder, unless `name` says which it is."""
        _require_existing(path)
        if name:
            return self.named(name)
        if is_helper and any(os.path.isfile(path / script) for script in SCRIPTS):
            return self.by_id["scripts"]
        present = self._languages_in(path)
        if not present and path.suffix.lower() == ".ipynb":
            return self.by_id["python"]
        if not present:
            fix = f"Name it with --language ({', '.join(self.by_id)}), or add it to judge.yaml."
            raise UnknownLanguageError("unknown language", fix, path)
        if len(present) > 1:
            problem = f"holds several languages: {', '.join(present)}"
            raise UnknownLanguageError(problem, "Choose one with --language.", path)
        return self.by_id[present[0]]

    def _languages_in(self, path: Path) -> list[str]:
        """Returns the ids of the languages of a file, or of the files in a folder."""
        names = walk(path) if path.is_dir() else [path.name]
        ids = []
        for language in map(self.of_file, names):
            if language and language.id not in ids:
                ids.append(language.id)
        if "cpp" in ids and "c" in ids:  # a C++ compiler takes C files too
            ids.remove("c")
        return ids

    def of_helper(self, helper: Helper) -> Language:
        if helper.source:
            return self.named(helper.source.language)
        return self.detect(helper.path, is_helper=True)

    def of_solution(self, solution: Solution, problem: Problem) -> Language:
        """Returns the language that the user or the spec states, or else the extension's."""
        if solution.source:
            return self.named(solution.language or solution.source.language)
        by_glob = problem.solution_rules.languages
        stated = solution.language or best_match(solution.name, by_glob)
        language = self.detect(solution.path, stated)
        if stated or not by_glob or not language.extensions:
            return language
        # A glob such as `*.py` also fits a folder of Python files.
        stated = best_match(solution.name + language.extensions[0], by_glob)
        return self.named(stated) if stated else language


def _require_existing(path: Path) -> None:
    if os.path.exists(path):
        return
    if os.path.islink(path):
        raise UsageError("is a link to no such file", "Mend or remove the link.", path)
    raise UsageError("no such file", suggest(path.name, _siblings(path)) or "Check the path.", path)


def _siblings(path: Path) -> list[str]:
    """Returns the names in the folder of `path` that have its extension."""
    try:
        names = os.listdir(path.parent)
    except OSError:
        return []
    return [name for name in names if name.endswith(path.suffix) and not is_clutter(name)]


def expand(template: tuple[str, ...], values: Mapping[str, Any]) -> tuple[str, ...]:
    """Fills the placeholders of a command. No shell is involved.

    A word that is only the placeholder of a tuple becomes one word for each item. With the flags
    `("-O2", "-g")`, the template `("gcc", "{flags}")` gives `("gcc", "-O2", "-g")`.
    """

    def fill(match: re.Match[str]) -> str:
        value = values.get(match["name"], match[0])
        if match["factor"]:
            return str(int(value * float(match["factor"])))
        return " ".join(value) if isinstance(value, tuple) else str(value)

    words: list[str] = []
    for word in template:
        placeholder = PLACEHOLDER.fullmatch(word)
        if placeholder and isinstance(values.get(placeholder["name"]), tuple):
            words += values[placeholder["name"]]
        else:
            words.append(PLACEHOLDER.sub(fill, word))
    return tuple(words)

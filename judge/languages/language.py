"""The languages that the judge knows: the built-in entries, changed by `judge.yaml`."""

import os
import re
import shlex
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from judge.files import remembered
from judge.languages.families.general import Family
from judge.languages.families.registry import FAMILIES
from judge.model.errors import UsageError, suggest
from judge.model.names import best_match, is_clutter
from judge.model.problem import Problem
from judge.model.programs import Helper, Solution
from judge.model.units import parse_bytes
from judge.sandbox.backend import cache_folder
from judge.workspace.discovery import walk
from judge.workspace.nodes import Node

PLACEHOLDER = re.compile(r"\{(\w+)(?:\*(\d+(?:\.\d+)?))?\}")
_PLACEHOLDERS = (
    *("program", "flags", "includes", "sources", "main", "build", "header", "syntax_check"),
    *("memory_mib", "heap_mib", "stack_kib", "input", "source", "pdb"),
)
SCRIPTS = ("build", "run")
_STANDARD_FLAGS = ("-std", "--std", "-ansi", "--edition")
_FOLDER_FLAG = r"\0-(?:I|isystem|iquote)\0?([^\0]+)"


class Language(NamedTuple):
    id: str
    name: str = ""
    extensions: tuple[str, ...] = ()
    program: tuple[str, ...] = ()
    install: str = ""
    version: tuple[str, ...] = ("--version",)
    locate: tuple[str, ...] = ()
    readable: tuple[str, ...] = ()
    kind: str = "plain"
    flags: tuple[str, ...] = ()
    standards: tuple[str, ...] = ()
    """Flags for newer standards than that of `flags`, the newest first."""
    include_path: tuple[Path, ...] = ()
    """Further folders from which the headers that a program names are copied."""
    compile: tuple[str, ...] = ()
    precompile: tuple[str, ...] = ()
    fast_flags: tuple[str, ...] = ()
    sanitize_flags: tuple[str, ...] = ()
    debug_flags: tuple[str, ...] = ()
    debuggers: tuple[tuple[str, ...], ...] = ()
    cache_variable: str = ""
    """Names the folder in which the compiler keeps what it has built of its own library."""
    cache_program: str = ""
    template: Path | None = None
    run: tuple[str, ...] = ()
    env: tuple[tuple[str, str], ...] = ()
    warm: bool = False
    baseline: int = 0
    out_of_memory: str = ""
    uncaught: str = ""
    uncaught_in_thread: str = ""
    hello: str = ""

    @property
    def family(self) -> Family:
        return FAMILIES[self.kind]

    @property
    def header_folders(self) -> list[Path]:
        """Returns the folders that the flags name, which count like `include:` folders."""
        return [Path(each) for each in _named_folders(self.flags) if os.path.isabs(each)]

    def for_debugging(self) -> "Language":
        return self._replace(flags=self.flags + self.debug_flags, env=(*self.env, ("LOCAL", "1")))

    def flags_for(self, standard: str) -> tuple[str, ...]:
        """Returns the flags with one of `standards` in place of their own, if one is given."""
        if not standard:
            return self.flags
        return (*(each for each in self.flags if not each.startswith(_STANDARD_FLAGS)), standard)

    def ran_out_of_memory(self, stderr: str) -> bool:
        return bool(self.out_of_memory and re.search(self.out_of_memory, stderr, re.MULTILINE))

    def died_of_exception(self, stderr: str) -> bool:
        return bool(self.uncaught and re.search(self.uncaught, stderr, re.MULTILINE))

    def lost_a_thread(self, stderr: bytes) -> bool:
        """Says whether an exception ended a thread, which leaves the exit code as it is."""
        pattern = self.uncaught_in_thread
        return bool(stderr and pattern and re.search(pattern.encode(), stderr, re.MULTILINE))


def _named_folders(flags: tuple[str, ...]) -> list[str]:
    return re.findall(_FOLDER_FLAG, "\0".join(("", *flags)))


def _words(node: Node) -> tuple[str, ...]:
    if isinstance(node.value, list):
        return node.texts()
    # shlex is slow enough to show in the start-up time.
    quoted = any(mark in node.text() for mark in "'\"\\")
    return tuple(node.parsed(shlex.split) if quoted else node.text().split())


def _template(node: Node) -> tuple[str, ...]:
    words = _words(node)
    for match in PLACEHOLDER.finditer(" ".join(words)):
        if match[1] not in _PLACEHOLDERS or (match[2] and not match[1].endswith("ib")):
            raise node.error(f"unknown placeholder {match[0]}", suggest(match[1], _PLACEHOLDERS))
    return words


def beside_settings(node: Node, name: str) -> Path:
    return (node.path or Path()).parent / os.path.expanduser(name)


def _pattern(node: Node) -> str:
    if node.path != _BUILT_IN:
        try:
            re.compile(node.text())
        except re.error as error:
            raise node.error("not a regular expression", f"{error}.") from None
    return node.text()


_READERS: Mapping[str, Callable[[Node], Any]] = {
    **dict.fromkeys(("name", "install", "hello", "cache_variable", "cache_program"), Node.text),
    **dict.fromkeys(("program", "readable"), Node.texts),
    **dict.fromkeys(("version", "locate", "standards"), _words),
    **dict.fromkeys(("flags", "fast_flags", "sanitize_flags", "debug_flags"), _words),
    **dict.fromkeys(("compile", "precompile", "run"), _template),
    **dict.fromkeys(("out_of_memory", "uncaught", "uncaught_in_thread"), _pattern),
    "extensions": lambda node: tuple("." + each.lstrip(".") for each in _words(node)),
    "debuggers": lambda node: tuple(map(_template, node.items())),
    "template": lambda node: beside_settings(node, node.text()),
    "kind": lambda node: node.choice(FAMILIES),
    "env": lambda node: tuple((name, each.text()) for name, each in node.mapping().items()),
    "warm": Node.boolean,
    "baseline": lambda node: node.parsed(parse_bytes),
}
_BUILT_IN = Path(__file__).with_name("languages.yaml")


class Languages(NamedTuple):
    by_id: Mapping[str, Language]
    """Those from `judge.yaml` that claim extensions come first."""

    def named(self, name: str) -> Language:
        for language in self.by_id.values():
            if name.lower() in (language.id.lower(), language.name.lower()):
                return language
        if by_extension := self.of_file(f"file.{name}"):
            return by_extension
        raise UsageError(f"unknown language '{name}'", suggest(name, self.by_id))

    def without_libraries(self) -> "Languages":
        """Returns the languages as another machine has them."""

        def bare(language: Language) -> Language:
            flags = re.sub(_FOLDER_FLAG, "", "\0".join(("", *language.flags))).split("\0")[1:]
            return language._replace(flags=tuple(flags), include_path=())

        return Languages({name: bare(each) for name, each in self.by_id.items()})

    def of_file(self, name: str) -> Language | None:
        extension = os.path.splitext(name)[1]
        for spelling in (extension, extension.lower()):  # `.C` is C++, but `.PY` is `.py`
            for language in self.by_id.values():
                if spelling in language.extensions:
                    return language
        return None

    def detect(self, path: Path, name: str | None = None, is_helper: bool = False) -> Language:
        """Returns the language of a source file or folder, unless `name` says which it is."""
        if not os.path.exists(path):
            if os.path.islink(path):
                raise UsageError("is a link to no such file", "Mend or remove the link.", path)
            near = (each for each in _siblings(path) if not is_clutter(each))
            raise UsageError("no such file", suggest(path.name, near) or "Check the path.", path)
        if name:
            return self.named(name)
        if is_helper and any(os.path.isfile(path / script) for script in SCRIPTS):
            return self.by_id["scripts"]
        names = list(walk(path)) if path.is_dir() else [path.name]
        found = {language.id: language for each in names if (language := self.of_file(each))}
        if "cpp" in found:
            found.pop("c", None)
        if len(found) > 1:
            raise UnknownLanguageError(
                f"holds several languages: {', '.join(found)}", "Choose one with --language.", path
            )
        if not found:
            fix = f"Name it with --language ({', '.join(self.by_id)}), or add it to judge.yaml."
            raise UnknownLanguageError("unknown language", fix, path)
        return found.popitem()[1]

    def of_helper(self, helper: Helper) -> Language:
        if helper.source:
            return self.named(helper.source.language)
        return self.detect(helper.path, is_helper=True)

    def of_solution(self, solution: Solution, problem: Problem) -> Language:
        """Returns the language that the user or the spec states, or else the extension's."""
        if solution.source:
            return self.named(solution.language or solution.source.language)
        stated = solution.language or best_match(solution.name, problem.solution_rules.languages)
        language = self.detect(solution.path, stated)
        if (
            not stated and problem.solution_rules.languages and language.extensions
        ):  # `*.py` fits a folder too
            stated = best_match(
                solution.name + language.extensions[0], problem.solution_rules.languages
            )
        return self.named(stated) if stated else language


class UnknownLanguageError(UsageError):
    """A source's language cannot be told from its extension."""


def _siblings(path: Path) -> list[str]:
    try:
        return [each for each in os.listdir(path.parent) if each.endswith(path.suffix)]
    except OSError:
        return []


def read_entries(entries: Node, known: dict[str, Language]) -> dict[str, Language]:
    for language_id, entry in entries.mapping().items():
        fields = entry.fields((*_READERS, "like"))
        base = known.get(language_id) or Language(language_id, language_id)
        if "like" in fields:
            model = known[fields.pop("like").choice(known)]
            base = model._replace(id=language_id, name=language_id, extensions=())
        changes = {key: _READERS[key](node) for key, node in fields.items()}
        changes["env"] = tuple({**dict(base.env), **dict(changes.get("env", ()))}.items())
        if any(flag.startswith(_STANDARD_FLAGS) for flag in changes.get("flags", ())):
            changes.setdefault("standards", ())
        if "flags" in changes:
            relative = (
                each for each in _named_folders(changes["flags"]) if not os.path.isabs(each)
            )
            changes["include_path"] = tuple(beside_settings(entry, each) for each in relative)
        language = base._replace(**changes)
        if not language.run:
            fix = f"Add 'run: ...', or change a known language. {suggest(language_id, known)}"
            raise entry.error("a new language needs 'run'", fix)
        if not language.program:
            language = language._replace(program=(language.compile or language.run)[:1])
        claims = entries.path != _BUILT_IN and "extensions" in fields
        known = {language_id: language, **known} if claims else known
        known[language_id] = language
    return known


def _load(path: Path) -> Node:
    from judge.workspace import yaml_files

    return yaml_files.load(path)


def built_in_languages() -> dict[str, Language]:
    """Returns the built-in languages. Cached, they spare many commands importing YAML."""

    def read() -> list[tuple[object, ...]]:
        return [tuple(each) for each in read_entries(_load(_BUILT_IN), {}).values()]

    recipe = _BUILT_IN.read_bytes() + Path(__file__).read_bytes()
    return {
        each[0]: Language(*each) for each in remembered(cache_folder() / "languages", recipe, read)
    }


def with_include_path(language: Language) -> Language:
    """Adds the folders that the compiler's usual variables name."""
    if language.kind != "c":
        return language._replace(include_path=())
    folders = list(language.include_path)
    system = []
    for name in ("CPATH", "C_INCLUDE_PATH" if language.id == "c" else "CPLUS_INCLUDE_PATH"):
        listed = dict(language.env).get(name) or os.environ.get(name, "")
        entries = list(filter(None, listed.split(os.pathsep)))
        folders += (Path(each) for each in entries if not each.startswith("/usr/"))
        # The compiler may read these by itself, and their headers often build on its own.
        if public := os.pathsep.join(each for each in entries if each.startswith("/usr/")):
            system.append((name, public))
    env = tuple({**dict(system), **dict(language.env)}.items())
    return language._replace(include_path=tuple(each.resolve() for each in folders), env=env)


def expand(template: tuple[str, ...], values: Mapping[str, Any]) -> tuple[str, ...]:
    """Fills placeholders. A word that is a list's placeholder becomes that list; no shell runs."""

    def fill(match: re.Match[str]) -> str:
        value = values.get(match[1], match[0])
        if match[2]:
            return str(int(value * float(match[2])))
        return " ".join(value) if isinstance(value, tuple) else str(value)

    words: list[str] = []
    for word in template:
        whole = values.get(word[1:-1]) if word.startswith("{") and word.endswith("}") else None
        words += whole if isinstance(whole, tuple) else [PLACEHOLDER.sub(fill, word)]
    return tuple(words)

"""Reads the entries of languages, from the built-in `languages.yaml` and from `judge.yaml`."""

import os
import re
import shlex
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from judge.files import remembered
from judge.languages.families.registry import FAMILIES
from judge.languages.language import PLACEHOLDER, STANDARD_FLAGS, Language, folders_in_flags
from judge.languages.patterns import UserPattern
from judge.model.errors import suggest
from judge.model.units import parse_bytes
from judge.sandbox.backend import cache_folder
from judge.workspace.nodes import Fields, Node

_BUILT_IN = Path(__file__).with_name("languages.yaml")
_SIZE_PLACEHOLDERS = ("memory_mib", "heap_mib", "stack_kib")
_PLACEHOLDERS = (
    *("program", "flags", "includes", "sources", "main", "build", "header", "syntax_check"),
    *_SIZE_PLACEHOLDERS,
    *("input", "source", "pdb"),
)


def beside_settings(node: Node, name: str) -> Path:
    """Returns a path that is given relative to the file which `node` comes from."""
    return (node.path or Path()).parent / os.path.expanduser(name)


def _words(node: Node) -> tuple[str, ...]:
    """Reads a list of words, or a text that is split as a shell would split it."""
    if isinstance(node.value, list):
        return node.texts()
    if any(mark in node.text() for mark in "'\"\\"):
        return tuple(node.parsed(shlex.split))
    # shlex is slow enough to show in the start-up time.
    return tuple(node.text().split())


def _command(node: Node) -> tuple[str, ...]:
    """Reads a command's template, and checks its placeholders."""
    words = _words(node)
    for match in PLACEHOLDER.finditer(" ".join(words)):
        allowed = _SIZE_PLACEHOLDERS if match["factor"] else _PLACEHOLDERS
        if match["name"] not in allowed:
            fix = suggest(match["name"], _PLACEHOLDERS)
            raise node.error(f"unknown placeholder {match[0]}", fix)
    return words


def _pattern(node: Node) -> str:
    if node.path == _BUILT_IN:
        return node.text()
    try:
        re.compile(node.text())
    except (re.error, OverflowError, RecursionError) as error:
        raise node.error("not a regular expression", f"{error}.") from None
    return UserPattern(node.text())


_READERS: Mapping[str, Callable[[Node], Any]] = {
    **dict.fromkeys(("name", "install", "hello", "cache_variable", "cache_program"), Node.text),
    **dict.fromkeys(("program", "readable"), Node.texts),
    **dict.fromkeys(("version", "locate", "standards"), _words),
    **dict.fromkeys(("flags", "fast_flags", "sanitize_flags", "debug_flags"), _words),
    **dict.fromkeys(("compile", "precompile", "run"), _command),
    **dict.fromkeys(("out_of_memory", "uncaught", "uncaught_in_thread"), _pattern),
    "extensions": lambda node: tuple("." + word.lstrip(".") for word in _words(node)),
    "debuggers": lambda node: tuple(map(_command, node.items())),
    "template": lambda node: beside_settings(node, node.text()),
    "kind": lambda node: node.choice(FAMILIES),
    "env": lambda node: {name: value.text() for name, value in node.mapping().items()},
    "warm": Node.boolean,
    "baseline": lambda node: node.parsed(parse_bytes),
}
"""For each key of an entry, the function that reads its value."""


def read_entries(entries: Node, known: Mapping[str, Language]) -> dict[str, Language]:
    """Returns the `known` languages with the changes and additions that the entries make."""
    languages = dict(known)
    for language_id, entry in entries.mapping().items():
        fields = entry.fields((*_READERS, "like"))
        language = _changed(_defaults(language_id, fields, languages), entry, fields)
        if not language.run:
            fix = f"Add 'run: ...', or change a known language. {suggest(language_id, languages)}"
            raise entry.error("a new language needs 'run'", fix)
        if not language.program:
            first_command = language.compile or language.run
            language = language._replace(program=(first_command[0],))
        languages[language_id] = language
        if "extensions" in fields and entries.path != _BUILT_IN:
            languages = {language_id: language, **languages}  # the first to claim one gets it
    return languages


def _defaults(language_id: str, fields: Fields, known: Mapping[str, Language]) -> Language:
    """Returns the language whose values an entry keeps for the keys that it leaves out."""
    if "like" in fields:
        model = known[fields["like"].choice(known)]
        return model._replace(id=language_id, name=language_id, extensions=())
    return known.get(language_id) or Language(language_id, name=language_id)


def _changed(base: Language, entry: Node, fields: Fields) -> Language:
    changes = {key: _READERS[key](node) for key, node in fields.items() if key != "like"}
    env = dict(base.env) | changes.get("env", {})
    changes["env"] = tuple(env.items())
    if "flags" in changes:
        flags = changes["flags"]
        if any(flag.startswith(STANDARD_FLAGS) for flag in flags):
            changes.setdefault("standards", ())
        relative = [folder for folder in folders_in_flags(flags) if not os.path.isabs(folder)]
        changes["include_path"] = tuple(beside_settings(entry, folder) for folder in relative)
    return base._replace(**changes)


def built_in_languages() -> dict[str, Language]:
    """Returns the built-in languages. They are cached, which spares many commands PyYAML."""
    here = Path(__file__)
    cache_key = b"".join(p.read_bytes() for p in (_BUILT_IN, here, here.with_name("language.py")))
    rows = remembered(cache_folder() / "languages", cache_key, _built_in_rows)
    languages = [Language(*row) for row in rows]
    return {language.id: language for language in languages}


def _built_in_rows() -> list[tuple[Any, ...]]:
    from judge.workspace import yaml_files

    languages = read_entries(yaml_files.load(_BUILT_IN), {})
    return [tuple(language) for language in languages.values()]

"""Makes one file of a C, C++ or Python program and the files that it names."""

import ast
import hashlib
import io
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from importlib.util import decode_source
from itertools import takewhile
from tokenize import detect_encoding

from judge.languages.language import Language
from judge.languages.sources import Sources
from judge.model.errors import UsageError
from judge.workspace.warnings import listed

# Comments and literals are matched too, so that what only looks like a directive is passed over.
_TOKENS = re.compile(
    rb"""(?msx)
    ^[ \t]*\#[ \t]* (?: include[ \t]*(?P<file>["<][^">\n]+)[">]
                      | (?P<once>pragma[ \t]+once)
                      | (?P<branch>if|el|endif) )
    | //[^\n]* | /\*.*?\*/
    | R"(?P<end>\w*)\(.*?\)(?P=end)" | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])'
    """
)
_COMMENTS = rb"(?:\s|//[^\n]*\n|/\*(?:[^*]|\*(?!/))*\*/)*"
_GUARD = re.compile(rb"%s#\s*ifndef\s+(\w+)%s#\s*define\s+\1\b" % (_COMMENTS, _COMMENTS))
_MACRO_CHANGE = rb"(?m)^[ \t]*#[ \t]*(?:define|undef)[ \t]+(\w+)"
_IMPORTER = """\
# The modules that this program imports.
class _Bundled:
    from importlib.machinery import ModuleSpec
    files = {files}

    def find_spec(self, name, path=None, target=None):
        stem = name.replace(".", "/")
        is_package = any(file.startswith(stem + "/") for file in self.files)
        if stem + ".py" in self.files and stem + "/__init__.py" not in self.files:
            return self.ModuleSpec(name, self)
        if is_package:
            return self.ModuleSpec(name, self, is_package=True)

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        file = module.__name__.replace(".", "/")
        file += "/__init__.py" if hasattr(module, "__path__") else ".py"
        module.__file__ = file
        exec(compile(self.files.get(file, ""), file, "exec", dont_inherit=True), vars(module))


__import__("sys").meta_path.insert(0, _Bundled())
del _Bundled

"""


def one_file(sources: Sources, language: Language) -> bytes:
    """Returns the program as one source. Raises UsageError for a language that has no such form."""
    if len(sources.files) == 1:
        return sources.files[sources.main]
    if language.kind == "c":
        inliner = _Inliner(sources.files)
        *earlier, last = sources.units
        units = (inliner.expanded(name) + _undefining(sources.files[name]) for name in earlier)
        return b"\n".join([*units, inliner.expanded(last)])
    if language.kind == "python":
        return _with_modules(sources)
    others = listed(sorted(set(sources.files) - {sources.main}), 5)
    fix = f"Put the program in one file. Beside {sources.main} it has {others}."
    raise UsageError(f"cannot join several files of {language.name}", fix)


def _undefining(unit: bytes) -> bytes:
    """Returns the lines that keep a unit's own macros from the next."""
    macros = re.findall(rb"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)", unit)
    return b"".join(b"\n#undef %s" % each for each in dict.fromkeys(macros))


class _Inliner:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        self._macro_changes = Counter(re.findall(_MACRO_CHANGE, b"\n".join(files.values())))
        self._open: list[str] = []
        self._present: list[set[str]] = [set()]
        """For each `#if` that is open, the guarded headers that have been inlined within it."""

    def expanded(self, name: str) -> bytes:
        """Returns a file with those that it includes in their places."""
        content = re.sub(
            rb'__has_include\s*\(\s*(["<][^">\n]+)[">]\s*\)',
            lambda found: b"1" if self._find(name, found[1]) else found[0],
            self._files[name],
        )
        has_guard = self._has_reliable_guard(content)
        if has_guard:
            self._present[-1].add(name)
        self._open.append(name)
        body = b"".join(self._pieces(name, content, has_guard))
        self._open.pop()
        if not _has_pragma_once(content):
            return body
        # In one file the pragma means nothing, and a header may be inlined under two conditions.
        return b"#ifndef %s\n%s\n#endif" % (_once_macro(name), body.strip(b"\n"))

    def _has_reliable_guard(self, content: bytes) -> bool:
        """Says whether a header has a guard whose macro nothing else defines or undefines."""
        guard = _GUARD.match(content)
        if not guard or not _has_guard(content):
            return False
        return self._macro_changes[guard[1]] == 1

    def _pieces(self, name: str, content: bytes, has_guard: bool) -> Iterator[bytes]:
        position = 0
        depth = -1 if has_guard else 0  # a guard's own `#ifndef` is no condition
        for token in _TOKENS.finditer(content):
            if token["branch"]:
                depth = self._follow_branch(token["branch"], depth)
                continue
            if token["once"]:
                self._present[-1].add(name)
                replacement = b"#define %s" % _once_macro(name)
            elif token["file"] and (header := self._find(name, token["file"])):
                replacement = self._inlined(header)
            else:
                continue
            yield content[position : token.start()]
            yield replacement
            position = token.end()
        yield content[position:]

    def _follow_branch(self, directive: bytes, depth: int) -> int:
        """Notes an `#if`, `#else`, `#elif` or `#endif`, and returns the new depth of conditions."""
        if directive != b"if" and depth > 0:
            self._present.pop()
        depth += {b"if": 1, b"el": 0, b"endif": -1}[directive]
        if directive != b"endif" and depth > 0:
            self._present.append(set())
        return depth

    def _inlined(self, header: str) -> bytes:
        if any(header in each for each in self._present):
            return b""
        if header in self._open:
            if _has_guard(self._files[header]):
                return b""
            fix = "Give it an include guard, or write out what the repetition makes."
            raise UsageError(f"cannot be bundled: {header} includes itself", fix)
        return self.expanded(header).strip(b"\n") + b"\n"

    def _find(self, name: str, included: bytes) -> str:
        """Returns the file that `"name` or `<name` means. Only the first is looked for beside."""
        wanted = os.fsdecode(included[1:])
        beside = os.path.dirname(name) if included.startswith(b'"') else ""
        places = map(os.path.normpath, (os.path.join(beside, wanted), wanted))
        return next((place for place in places if place in self._files), "")


def _has_pragma_once(content: bytes) -> bool:
    return any(token["once"] for token in _TOKENS.finditer(content))


def _once_macro(name: str) -> bytes:
    """Returns the macro that stands for the `#pragma once` of a file."""
    return b"BUNDLED_%s" % hashlib.sha256(os.fsencode(name)).hexdigest()[:12].encode()


def _has_guard(content: bytes) -> bool:
    """Says whether one `#ifndef` with its `#define` encloses the whole of a header."""
    depth = 0
    for token in _TOKENS.finditer(content) if _GUARD.match(content) else ():
        depth += {b"if": 1, b"endif": -1}.get(token["branch"], 0)
        if (token["branch"] == b"endif" and not depth) or (token["branch"] == b"el" and depth == 1):
            return bool(re.fullmatch(_COMMENTS, content[token.end() :] + b"\n"))
    return False


def _with_modules(sources: Sources) -> bytes:
    def decoded(name: str) -> str:
        return decode_source(sources.files[name])

    main = decoded(sources.main)
    modules = "".join(
        f"        {n!a}: {decoded(n)!a},\n"
        for n in sorted(sources.files)
        if n != sources.main and n.endswith(".py")
    )
    # A docstring and imports from __future__ must stay first.
    tree = ast.parse(main)
    start = 0
    if ast.get_docstring(tree) is not None:
        start = tree.body[0].end_lineno or 0
    for statement in tree.body:
        if getattr(statement, "module", "") == "__future__":
            start = statement.end_lineno or 0
    lines = main.split("\n")
    start = start or sum(1 for _ in takewhile(lambda line: line.startswith("#"), lines[:2]))
    importer = _IMPORTER.format(files=f"{{\n{modules}    }}")
    encoding, _ = detect_encoding(io.BytesIO(sources.files[sources.main]).readline)
    return "\n".join([*lines[:start], importer, *lines[start:]]).encode(encoding)

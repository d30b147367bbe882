"""Makes one file of a C, C++ or Python program and the files that it names."""

import ast
import hashlib
import io
import os
import re
from collections.abc import Iterator, Mapping
from importlib.util import decode_source
from itertools import takewhile
from tokenize import detect_encoding

from judge.languages.language import Language
from judge.languages.sources import Sources
from judge.model.errors import UsageError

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
_IMPORTER = """\
# The modules that this program imports.
class _Bundled:
    from importlib.machinery import ModuleSpec
    files = {files}

    def find_spec(self, name, path=None, target=None):
        stem = name.replace(".", "/")
        is_package = any(file.startswith(stem + "/") for file in self.files)
        if is_package or stem + ".py" in self.files:
            return self.ModuleSpec(name, self, is_package=is_package)

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        file = module.__name__.replace(".", "/")
        file += "/__init__.py" if hasattr(module, "__path__") else ".py"
        exec(compile(self.files.get(file, ""), file, "exec"), vars(module))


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
    raise UsageError(
        f"cannot join several files of {language.name}", "Put the program in one file."
    )


def _undefining(unit: bytes) -> bytes:
    """Returns the lines that keep a unit's own macros from the next."""
    macros = re.findall(rb"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)", unit)
    return b"".join(b"\n#undef %s" % each for each in dict.fromkeys(macros))


class _Inliner:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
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
        has_guard = _has_guard(content)
        once = any(token["once"] for token in _TOKENS.finditer(content))
        if has_guard or once:
            self._present[-1].add(name)
        self._open.append(name)
        self._present.append(set())
        body = b"".join(self._pieces(name, content, has_guard))
        inside = self._present.pop()
        self._present[-1] |= inside
        self._open.pop()
        if not once or not self._open:
            return body
        # In one file the pragma means nothing, and a header may be inlined under two conditions.
        guard = b"BUNDLED_%s" % hashlib.sha256(os.fsencode(name)).hexdigest()[:12].encode()
        return b"#ifndef %s\n#define %s\n%s\n#endif" % (guard, guard, body.strip(b"\n"))

    def _pieces(self, name: str, content: bytes, has_guard: bool) -> Iterator[bytes]:
        position, depth = 0, -has_guard  # a guard's own `#ifndef` is no condition
        for token in _TOKENS.finditer(content):
            if branch := token["branch"]:
                if branch != b"if" and depth > 0:
                    self._present.pop()
                depth += {b"if": 1, b"el": 0, b"endif": -1}[branch]
                if branch != b"endif" and depth > 0:
                    self._present.append(set())
            header = self._find(name, token["file"]) if token["file"] else ""
            if header or token["once"]:
                yield content[position : token.start()]
                position = token.end()
            if header and not self._is_present(header):
                yield self.expanded(header).strip(b"\n") + b"\n"
        yield content[position:]

    def _find(self, name: str, included: bytes) -> str:
        """Returns the file that `"name` or `<name` means. Only the first is looked for beside."""
        wanted = os.fsdecode(included[1:])
        beside = os.path.dirname(name) if included.startswith(b'"') else ""
        places = map(os.path.normpath, (os.path.join(beside, wanted), wanted))
        return next((place for place in places if place in self._files), "")

    def _is_present(self, header: str) -> bool:
        return header in self._open or any(header in each for each in self._present)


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
    start = 0
    for statement in ast.parse(main).body:
        if getattr(statement, "module", "") == "__future__":
            start = statement.end_lineno or 0
    lines = main.split("\n")
    start = start or sum(1 for _ in takewhile(lambda line: line.startswith("#"), lines[:2]))
    importer = _IMPORTER.format(files=f"{{\n{modules}    }}")
    encoding, _ = detect_encoding(io.BytesIO(sources.files[sources.main]).readline)
    return "\n".join([*lines[:start], importer, *lines[start:]]).encode(encoding)

"""Makes one file of a C, C++ or Python program and the files that it names.

In C and C++ each `#include` of one of the program's files is replaced by that file. A header with
a guard or `#pragma once` is left out where an earlier copy is sure to have been compiled. A copy
under `#ifdef LOCAL` is not sure to be, so the header is written again after that `#endif`.

Python's modules cannot be pasted together, since each has its own names. Their texts are put in a
dictionary, and a small importer at the top of the file loads them from there.
"""

import ast
import hashlib
import io
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from importlib.util import decode_source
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
# `#ifndef NAME` and `#define NAME` at the start of a file.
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
    if language.family.is_native:
        inliner = _Inliner(sources.files)
        *earlier, last = sources.units
        units = (inliner.expanded(name) + _undefining(sources.files[name]) for name in earlier)
        return b"\n".join([*units, inliner.expanded(last)])
    if language.family.is_python:
        return _with_modules(sources)
    others = listed(sorted(set(sources.files) - {sources.main}), 5)
    fix = f"Put the program in one file. Beside {sources.main} it has {others}."
    raise UsageError(f"cannot join several files of {language.name}", fix)


def _undefining(unit: bytes) -> bytes:
    """Returns the lines that keep a unit's own macros from the next."""
    macros = re.findall(rb"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)", unit)
    return b"".join(b"\n#undef %s" % macro for macro in dict.fromkeys(macros))


class _Inliner:
    """Replaces the includes in the C files of one program."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        self._macro_changes = Counter(re.findall(_MACRO_CHANGE, b"\n".join(files.values())))
        self._open: list[str] = []
        """The files that are being expanded, the outermost first."""
        self._present: list[set[str]] = [set()]
        """For each `#if` that is open, the guarded headers that have been inlined within it."""

    def expanded(self, name: str) -> bytes:
        """Returns a file with those that it includes in their places."""
        content = re.sub(
            rb'__has_include\s*\(\s*(["<][^">\n]+)[">]\s*\)',
            lambda test: b"1" if self._find(name, test[1]) else test[0],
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
        """Yields the stretches of a file, and between them what replaces each directive."""
        position = 0
        depth = -1 if has_guard else 0  # a guard's own `#ifndef` is no condition
        for token in _TOKENS.finditer(content):
            if token["branch"]:
                depth = self._follow_branch(token["branch"], depth)
                continue
            replacement = self._replacement(name, token)
            if replacement is None:
                continue
            yield content[position : token.start()]
            yield replacement
            position = token.end()
        yield content[position:]

    def _replacement(self, name: str, token: re.Match[bytes]) -> bytes | None:
        """Returns what stands for a token of the file `name`, or None if the token stays."""
        if token["once"]:
            self._present[-1].add(name)
            return b"#define %s" % _once_macro(name)
        if not token["file"]:
            return None
        header = self._find(name, token["file"])
        return self._inlined(header) if header else None

    def _follow_branch(self, directive: bytes, depth: int) -> int:
        """Notes an `#if`, `#else`, `#elif` or `#endif`, and returns the new depth of conditions."""
        if directive != b"if" and depth > 0:
            self._present.pop()
        depth += {b"if": 1, b"el": 0, b"endif": -1}[directive]
        if directive != b"endif" and depth > 0:
            self._present.append(set())
        return depth

    def _inlined(self, header: str) -> bytes:
        """Returns what stands for an `#include` of this header."""
        if any(header in headers for headers in self._present):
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
        for path in map(os.path.normpath, (os.path.join(beside, wanted), wanted)):
            if path in self._files:
                return path
        return ""


def _has_pragma_once(content: bytes) -> bool:
    return any(token["once"] for token in _TOKENS.finditer(content))


def _once_macro(name: str) -> bytes:
    """Returns the macro that stands for the `#pragma once` of a file."""
    return b"BUNDLED_%s" % hashlib.sha256(os.fsencode(name)).hexdigest()[:12].encode()


def _has_guard(content: bytes) -> bool:
    """Says whether one `#ifndef` with its `#define` encloses the whole of a header."""
    if not _GUARD.match(content):
        return False
    depth = 0
    for token in _TOKENS.finditer(content):
        if token["branch"] == b"if":
            depth += 1
        elif token["branch"] and depth == 1:  # the guard's own `#else` or `#endif`
            rest = content[token.end() :] + b"\n"
            return re.fullmatch(_COMMENTS, rest) is not None
        elif token["branch"] == b"endif":
            depth -= 1
    return False


def _with_modules(sources: Sources) -> bytes:
    """Returns a Python program's main file with an importer that holds its other modules."""
    modules = "".join(
        f"        {name!a}: {decode_source(sources.files[name])!a},\n"
        for name in sorted(sources.files)
        if name != sources.main and name.endswith(".py")
    )
    main = decode_source(sources.files[sources.main])
    lines = main.split("\n")
    lines.insert(_lines_that_stay_first(main), _IMPORTER.format(files=f"{{\n{modules}    }}"))
    encoding, _ = detect_encoding(io.BytesIO(sources.files[sources.main]).readline)
    return "\n".join(lines).encode(encoding)


def _lines_that_stay_first(code: str) -> int:
    """Counts the lines up to the end of the docstring and the imports from `__future__`.

    Without those, it counts up to two comments, which may be a shebang and an encoding.
    """
    tree = ast.parse(code)
    for statement in reversed(tree.body):
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
            return statement.end_lineno or 0
    if ast.get_docstring(tree) is not None:
        return tree.body[0].end_lineno or 0
    first_line, _, rest = code.partition("\n")
    if not first_line.startswith("#"):
        return 0
    return 2 if rest.startswith("#") else 1

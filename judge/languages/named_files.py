"""Finds the source files that a program names in its includes and imports.

Only these come along into a build. The compiler can read nothing else of the user's, so an
`#include` cannot show a stranger's program an answer or another student's work. A `Scope` says
where such files may lie, and a `FileFinder` follows the names.
"""

import os
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from judge.model.problem import Problem
from judge.workspace.workspace import PARTS

HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".inc", ".inl", ".ipp", ".tpp", ".tcc")
UP = "_up_"
"""Stands for `..` in the name under which a file from above the program lies in its build."""

_C_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".c++")

# The repetitions are bounded, so that a hostile source cannot make a search slow.
_HEADER_NAME = rb'(?P<bracket>["<])(?P<name>[^">\n\0]{1,200})[">]'
_INCLUDE = rb"(?m)^(?P<directive>[ \t]*#[ \t]*include[ \t]*)" + _HEADER_NAME
_HAS_INCLUDE = rb"(?P<directive>__has_include[ \t]*\([ \t]*)" + _HEADER_NAME
_IMPORT = (
    r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+(?P<package>[\w.]{1,200})[ \t]+)?"
    r"import\b[ \t]*(?P<items>\([^)]{0,5000}\)|(?:[\w.,* \t]|\\\n){1,5000})"
)
_STRING_OR_COMMENT = rb'(?s)(?P<string>"(?:\\.|[^"\\\n]){0,5000}")|//[^\n]*|/\*.*?(?:\*/|\Z)'
_MAIN_FUNCTION = rb"\bmain\s*\([^;{]{0,200}\{"
_DIRECTIVE_OR_STATEMENT = rb"(?m)^[ \t]*#[ \t]*(?:include|define|pragma|if)|\w.{0,200};[ \t\r]*$"


class Scope(NamedTuple):
    """Where the files that a program names may lie."""

    projects: tuple[Path, ...] = ()
    """The folders that hold the program's own files. A link has its target's too."""
    hidden: tuple[Path, ...] = ()
    """What is out of bounds even there: tests and other solutions."""
    follows_links: bool = False
    """Whether a link in a project may lead out of it, as only the setter's own programs may."""

    @classmethod
    def of(cls, problem: Problem, source: Path, is_helper: bool = False) -> "Scope":
        """Returns the scope of a solution, or of one of the problem's own programs."""
        locations = [source.resolve()]
        if source.is_symlink():
            locations.insert(0, source.parent.resolve() / source.name)
        workspace = problem.location.workspace.resolve() if problem.location.workspace else None

        private = _private_paths(problem, workspace, is_helper)
        if _holds_any(problem.tests_folder.resolve(), locations):
            private += _test_files(problem)
        # Unlike `Path.resolve`, `realpath` bears another solution that is a loop of links.
        real_paths = [Path(os.path.realpath(path)) for path in private]
        return cls(
            projects=tuple(_project_of(location, workspace) for location in locations),
            hidden=tuple(path for path in real_paths if not _holds_any(path, locations)),
            follows_links=is_helper,
        )

    def allows(self, path: Path, libraries: tuple[Path, ...] = ()) -> bool:
        """Says whether a file is in a project or one of the libraries, and is not hidden."""
        real = path.resolve()
        if any(map(real.is_relative_to, self.hidden)):
            return False
        locations = [real]
        if self.follows_links:
            locations.append(Path(os.path.normpath(path)))
        return any(_holds_any(root, locations) for root in (*libraries, *self.projects))


def _holds_any(folder: Path, paths: list[Path]) -> bool:
    return any(path.is_relative_to(folder) for path in paths)


def _project_of(source: Path, workspace: Path | None) -> Path:
    """Returns the source's git repository, or else the workspace around it, or else its folder."""
    too_wide = {Path.home().resolve(), *map(Path, ("/", "/tmp", os.environ.get("TMPDIR", "/")))}
    above = [folder for folder in source.parents if folder not in too_wide]
    for folder in above:
        if os.path.exists(folder / ".git"):
            return folder
    if workspace and workspace in above:
        return workspace
    return source if source.is_dir() else source.parent


def _private_paths(problem: Problem, workspace: Path | None, is_helper: bool) -> list[Path]:
    paths = list(problem.location.private)
    if workspace:
        paths += [workspace / part for part in PARTS]
        if is_helper:  # problems may share a header such as testlib.h
            paths.remove(workspace / "problems")
    return paths + [solution.path for solution in problem.solutions]


def _test_files(problem: Problem) -> list[Path]:
    parts = [part for test in problem.tests for part in (test.input, test.answer)]
    return [part for part in parts if isinstance(part, Path)]


def without_comments(source: bytes) -> bytes:
    """Returns a C source with a space in place of each comment."""
    return re.sub(_STRING_OR_COMMENT, lambda match: match["string"] or b" ", source)


def unconditional(source: bytes) -> bytes:
    """Returns a C source without its comments and without what lies between #if and #endif."""
    kept = []
    depth = 0
    for line in without_comments(source).split(b"\n"):
        directive = re.match(rb"[ \t]*#[ \t]*(if|endif)", line)
        if directive:
            depth += 1 if directive[1] == b"if" else -1
        elif depth <= 0:
            kept.append(line)
    return b"\n".join(kept)


def included_names(source: bytes) -> list[str]:
    """Returns what stands between the quotes or brackets of each `#include`."""
    return [os.fsdecode(match["name"]) for match in re.finditer(_INCLUDE, source)]


def imported_names(source: bytes) -> Iterator[str]:
    """Yields the dotted names that may be modules: `a.b` for `from a import b as c`."""
    for package, items in re.findall(_IMPORT, source.decode(errors="replace")):
        prefix = package
        if package and not package.endswith("."):
            prefix += "."
        without_punctuation = re.sub(r"#.*|[()\\]", " ", items)
        for item in without_punctuation.split(","):
            words = item.split()
            if words:
                yield prefix + words[0]


class FileFinder(NamedTuple):
    """Finds and reads the files that one program names."""

    folders: tuple[Path, ...]
    """The real folder that becomes the top of the build; then, for a link, that of its target."""
    scope: Scope
    include_path: tuple[Path, ...]
    """Declared folders from which files are copied."""
    libraries: tuple[Path, ...]
    """Declared folders that the compiler reads by itself."""
    read: Callable[[Path], bytes]

    def with_includes(self, files: dict[str, bytes]) -> dict[str, bytes]:
        """Returns C files and all that they include, with includes pointing at the copies.

        For example, `#include "../lib/dsu.h"` adds the file `_up_/lib/dsu.h`, and is rewritten to
        name that.
        """
        files = dict(files)
        waiting = [name for name in files if name.lower().endswith(HEADERS + _C_SOURCES)]
        while waiting:
            name = waiting.pop()
            follow = partial(self._follow_include, os.path.dirname(name), files, waiting)
            for pattern in (_INCLUDE, _HAS_INCLUDE):
                files[name] = re.sub(pattern, follow, files[name])
        return files

    def _follow_include(
        self, parent: str, files: dict[str, bytes], waiting: list[str], include: re.Match[bytes]
    ) -> bytes:
        """Adds an included file to `files` and `waiting`, and returns the directive for its copy.

        `parent` is the including file's folder in the build.
        """
        wanted = os.fsdecode(include["name"])
        is_quoted = include["bracket"] == b'"'
        beside = os.path.normpath(os.path.join(parent, wanted))
        if is_quoted and beside in files:
            return include[0]
        path = self._find_include(wanted, self.folders[0] / parent.replace(UP, ".."), is_quoted)
        if path is None:
            return include[0]
        copy = os.path.relpath(path, self.folders[0]).replace("../", f"{UP}/")
        if copy not in files:
            files[copy] = self.read(path)
            waiting.append(copy)
        is_found_as_written = copy == os.path.normpath(wanted) or (is_quoted and copy == beside)
        if is_found_as_written:
            return include[0]
        new_name = os.fsencode(os.path.relpath(copy, parent or "."))
        return b'%s"%s"' % (include["directive"], new_name)

    def _find_include(self, name: str, parent: Path, is_quoted: bool) -> Path | None:
        folders = [parent] if is_quoted else []
        # `<queue>` is the standard header, whatever file of that name lies beside the source.
        if is_quoted or "/" in name or "." in name:
            folders += self.folders
        declared = self.include_path + self.libraries
        for folder in (*folders, *self.include_path):
            path = folder / name
            if os.path.isfile(path) and self.scope.allows(path, declared) and self._is_c(path):
                return path.resolve()
        return None

    def _is_c(self, path: Path) -> bool:
        """Says whether a file is a part of a C program: not data, and not another program."""
        extension = path.resolve().suffix.lower()
        if extension in HEADERS:
            return True
        if extension not in ("", *_C_SOURCES) or path.resolve().name.startswith("."):
            return False
        content = self.read(path)
        if re.search(_MAIN_FUNCTION, unconditional(content)):
            return False
        if extension:
            return True
        return b"\0" not in content and re.search(_DIRECTIVE_OR_STATEMENT, content) is not None

    def imported_by(self, content: bytes, own_path: Path, is_helper: bool) -> dict[str, bytes]:
        """Returns the modules beside a Python file that it imports, and those that they import."""
        modules: dict[str, bytes] = {}
        folders = self.folders + self.include_path
        waiting = [("", content)]
        while waiting:
            package, code = waiting.pop()
            for name, folder in product(self._possible_modules(package, code), folders):
                if name not in modules and self._is_module(name, folder, own_path, is_helper):
                    modules[name] = self.read(folder / name)
                    waiting.append((os.path.dirname(name), modules[name]))
        return modules

    def _is_module(self, name: str, folder: Path, own_path: Path, is_helper: bool) -> bool:
        """Says whether the file `name` in `folder` exists and may be imported."""
        # A `queue.py` beside a solution is most likely another solution, so it is left out.
        is_standard = name.partition("/")[0].removesuffix(".py") in sys.stdlib_module_names
        if is_standard and not is_helper and folder not in self.include_path:
            return False
        path = folder / name
        if not os.path.isfile(path):
            return False
        real = path.resolve()
        return real.suffix == ".py" and real != own_path and self.scope.allows(path, self.libraries)

    def _possible_modules(self, package: str, code: bytes) -> Iterator[str]:
        """Yields the files that the imports of a module in this package may mean."""
        for dotted in imported_names(code):
            path = _start_of_import(package, dotted)
            if path.startswith(".."):
                continue
            for part in dotted.lstrip(".").split("."):
                if part == "*" and path != ".":
                    yield from self._modules_in(path)
                path = os.path.normpath(f"{path}/{part}")
                yield f"{path}.py"
                yield f"{path}/__init__.py"

    def _modules_in(self, package: str) -> Iterator[str]:
        for folder in self.folders + self.include_path:
            for module in (folder / package).glob("*.py"):
                yield f"{package}/{module.name}"


def _start_of_import(package: str, dotted: str) -> str:
    """Returns the folder that an import starts from: the top, or `package` for `.a`, and so on."""
    dots = len(dotted) - len(dotted.lstrip("."))
    if dots == 0:
        return "."
    return os.path.normpath(os.path.join(package, "../" * (dots - 1)))

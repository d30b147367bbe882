"""Finds the source files that a program names in its includes and imports.

Only these come along into a build. The compiler can read nothing else of the user's, so an
`#include` cannot show a stranger's program an answer or another student's work.
"""

import os
import re
import sys
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from judge.model.problem import Problem
from judge.workspace.workspace import PARTS

HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".inc", ".inl", ".ipp", ".tpp", ".tcc")
UP = "_up_"
"""Stands for `..` in the name under which a file from above the program lies in its build."""

_C_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".c++")
_INCLUDE = rb'(?m)^([ \t]*#[ \t]*include[ \t]*)(["<])([^">\n\0]{1,200})[">]'
_HAS_INCLUDE = rb'(__has_include[ \t]*\([ \t]*)(["<])([^">\n\0]{1,200})[">]'
_IMPORT = (
    r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]{1,200})[ \t]+)?"
    r"import\b[ \t]*(\([^)]{0,5000}\)|(?:[\w.,* \t]|\\\n){1,5000})"
)
_COMMENT = rb'(?s)("(?:\\.|[^"\\\n]){0,5000}")|//[^\n]*|/\*.*?(?:\*/|\Z)'
_LOOKS_LIKE_C = rb"(?m)^[ \t]*#[ \t]*(?:include|define|pragma|if)|\w.{0,200};[ \t\r]*$"


class Scope(NamedTuple):
    """Where the files that a program names may lie."""

    projects: tuple[Path, ...] = ()
    """The folders that hold the program's own files. A link has its target's too."""
    hidden: tuple[Path, ...] = ()
    follows_links: bool = False

    @classmethod
    def of(cls, problem: Problem, source: Path, is_helper: bool = False) -> "Scope":
        """Takes the source's git repository as its project, or the workspace, or its folder."""
        places = [source.parent.resolve() / source.name] if source.is_symlink() else []
        places.append(source.resolve())
        workspace = problem.location.workspace and problem.location.workspace.resolve()
        shared = {Path.home().resolve(), *map(Path, ("/", "/tmp", os.environ.get("TMPDIR", "/")))}

        def project(place: Path) -> Path:
            above = [each for each in place.parents if each not in shared]
            repositories = (each for each in above if os.path.exists(each / ".git"))
            own_folder = place if place.is_dir() else place.parent
            return next(repositories, workspace if workspace in above else own_folder)

        def holds_source(folder: Path) -> bool:
            return any(place.is_relative_to(folder) for place in places)

        private = [*problem.location.private, *(workspace / part for part in PARTS if workspace)]
        if is_helper and workspace:
            private.remove(workspace / "problems")
        private += (solution.path for solution in problem.solutions)
        if holds_source(problem.tests_folder.resolve()):
            private += (
                path for test in problem.tests for path in test[1:] if isinstance(path, Path)
            )
        # Unlike `Path.resolve`, `realpath` bears another solution that is a loop of links.
        real_paths = (Path(os.path.realpath(each)) for each in private)
        hidden = (each for each in real_paths if not holds_source(each))
        return cls(tuple(map(project, places)), tuple(hidden), is_helper)

    def allows(self, path: Path, libraries: tuple[Path, ...] = ()) -> bool:
        real = path.resolve()
        if any(map(real.is_relative_to, self.hidden)):
            return False
        places = {real, Path(os.path.normpath(path))} if self.follows_links else {real}
        roots = (*libraries, *self.projects)
        return any(place.is_relative_to(root) for place in places for root in roots)


def without_comments(source: bytes) -> bytes:
    return re.sub(_COMMENT, lambda found: found[1] or b" ", source)


def unconditional(source: bytes) -> bytes:
    """Returns a C source without its comments and without what lies between #if and #endif."""
    kept, depth = [], 0
    for line in without_comments(source).split(b"\n"):
        directive = re.match(rb"[ \t]*#[ \t]*(if|endif)", line)
        if directive:
            depth += 1 if directive[1] == b"if" else -1
        elif depth <= 0:
            kept.append(line)
    return b"\n".join(kept)


def included_names(source: bytes) -> list[str]:
    return [os.fsdecode(name) for _, _, name in re.findall(_INCLUDE, source)]


def imported_names(source: bytes) -> Iterator[str]:
    """Yields the dotted names in a Python source that may be modules."""
    for package, listed in re.findall(_IMPORT, source.decode(errors="replace")):
        prefix = package if package.endswith(".") or not package else f"{package}."
        for item in re.sub(r"#.*|[()\\]", " ", listed).split(","):
            yield from (prefix + name for name in item.split()[:1])


class Search(NamedTuple):
    """A search for the files that one program names."""

    folders: tuple[Path, ...]
    """The real folder that becomes the top of the build; then, for a link, that of its target."""
    scope: Scope
    include_path: tuple[Path, ...]
    libraries: tuple[Path, ...]
    """Declared folders that the compiler reads by itself."""
    read: Callable[[Path], bytes]

    def with_includes(self, files: dict[str, bytes]) -> dict[str, bytes]:
        """Returns C files and all that they include, with includes pointing at the copies."""
        files = dict(files)
        waiting = [name for name in files if name.lower().endswith(HEADERS + _C_SOURCES)]
        while waiting:
            name = waiting.pop()

            def follow(found: re.Match[bytes], name: str = name) -> bytes:
                wanted, parent = os.fsdecode(found[3]), os.path.dirname(name)
                beside = os.path.normpath(os.path.join(parent, wanted))
                quoted = found[2] == b'"'
                if beside in files and quoted:
                    return found[0]
                real_parent = self.folders[0] / parent.replace(UP, "..")
                path = self._find_include(wanted, real_parent, quoted)
                if path is None:
                    return found[0]
                copy = os.path.relpath(path, self.folders[0]).replace("../", f"{UP}/")
                if copy not in files:
                    files[copy] = self.read(path)
                    waiting.append(copy)
                if copy == os.path.normpath(wanted) or (copy == beside and quoted):
                    return found[0]
                return b'%s"%s"' % (found[1], os.fsencode(os.path.relpath(copy, parent or ".")))

            for pattern in (_INCLUDE, _HAS_INCLUDE):
                files[name] = re.sub(pattern, follow, files[name])
        return files

    def _find_include(self, name: str, parent: Path, quoted: bool) -> Path | None:
        # `<queue>` is the standard header, whatever file of that name lies beside the source.
        own = [parent] * quoted + [*self.folders] * (quoted or "/" in name or "." in name)
        declared = self.include_path + self.libraries
        for path in (folder / name for folder in (*own, *self.include_path)):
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
        if re.search(rb"\bmain\s*\([^;{]{0,200}\{", unconditional(content)):
            return False
        return bool(extension or (b"\0" not in content and re.search(_LOOKS_LIKE_C, content)))

    def imported_by(self, content: bytes, own: Path, is_helper: bool) -> dict[str, bytes]:
        """Returns the modules beside a Python file that it imports, and those that they import.

        A `queue.py` beside a solution is most likely another solution, so it is left out.
        """
        found: dict[str, bytes] = {}
        waiting = [("", content)]
        while waiting:
            package, content = waiting.pop()
            for name, folder in product(
                self._modules(package, content), self.folders + self.include_path
            ):
                path, top = folder / name, name.partition("/")[0].removesuffix(".py")
                may_shadow = is_helper or folder in self.include_path
                if name in found or (top in sys.stdlib_module_names and not may_shadow):
                    continue
                is_module = os.path.isfile(path) and path.resolve().suffix == ".py"
                if is_module and path.resolve() != own and self.scope.allows(path, self.libraries):
                    found[name] = self.read(path)
                    waiting.append((os.path.dirname(name), found[name]))
        return found

    def _modules(self, package: str, content: bytes) -> Iterator[str]:
        """Yields the files that the imports of a module in this package may mean."""
        for dotted in imported_names(content):
            dots = len(dotted) - len(dotted.lstrip("."))
            path = os.path.normpath(os.path.join(package, *[".."] * (dots - 1))) if dots else "."
            if path.startswith(".."):
                continue
            for part in dotted[dots:].split("."):
                if part == "*" and path != ".":
                    tops = self.folders + self.include_path
                    modules = (each for top in tops for each in (top / path).glob("*.py"))
                    yield from (f"{path}/{each.name}" for each in modules)
                path = os.path.normpath(f"{path}/{part}")
                yield from (f"{path}.py", f"{path}/__init__.py")

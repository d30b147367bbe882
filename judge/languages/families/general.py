"""The base class of the families: every question that is asked of one, with its usual answer."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from judge.languages.language import Language
    from judge.languages.named_files import FileFinder
    from judge.languages.sources import Sources

Files = Mapping[str, bytes]
"""The contents of files, by their paths in a build."""


def is_entry(name: str) -> bool:
    """Says whether a file is called `main.*` or `__main__.*`."""
    return Path(name).stem.lower() in ("main", "__main__")


class Family:
    """A language whose programs are built and run just as its entry says.

    A unit is a file that is given to the compiler, as opposed to a header or a data file.
    """

    kind = "plain"
    """The value of `kind` that selects this family."""
    is_native = False
    """Whether it is C or C++, which can be inlined, mutated and debugged as such."""
    is_python = False
    """Whether it is Python, which is started as a script and can be started warm."""
    is_for_solutions = True
    """False if only a problem's own programs are written in it."""
    loads_modules_at_run_time = False
    """Whether a program can load a module whose name it computes, which a bundle would lack."""
    needs_main_file = True
    """False if the program's start is found after compiling, whichever unit holds it."""
    starts_solution_unless_grader = False
    """Whether a one-file solution starts whenever `grader_among` finds nothing. If False, the
    usual rules choose among the solution and the supplied files."""

    def with_library_paths(self, language: "Language") -> "Language":
        """Returns the language with the `include_path` that its toolchain would search."""
        return language._replace(include_path=())

    def library_env(self, libraries: tuple[Path, ...]) -> tuple[tuple[str, str], ...]:
        """Returns the environment variables that lead a running program to `include:` folders."""
        return ()

    def start_up_env(self, sources: "Sources", language: "Language") -> tuple[tuple[str, str], ...]:
        """Returns the environment variables that make this program start sooner."""
        return ()

    def is_unit(self, name: str, language: "Language") -> bool:
        extension = os.path.splitext(name)[1]
        if extension != ".C" and extension.lower() in language.extensions:  # `.C` is not `.c`
            return True
        return extension in language.extensions

    def declares_encoding(self, content: bytes) -> bool:
        """Says whether a source tells its compiler an encoding other than UTF-8."""
        return False

    def without_decoding(self, content: bytes) -> bytes | None:
        """Returns a source of unknown encoding, ready to compile, or None if it must be UTF-8."""
        return None

    def imported_files(
        self, content: bytes, finder: "FileFinder", own_path: Path, is_helper: bool
    ) -> dict[str, bytes]:
        """Returns the modules that come along because the source at `own_path` imports them."""
        return {}

    def with_included_files(
        self, files: dict[str, bytes], units: set[str], finder: "FileFinder"
    ) -> tuple[dict[str, bytes], set[str]]:
        """Returns a build's files with those that they include, and the units that remain."""
        return files, units

    def fixed_name(self, path: Path, content: bytes, language: "Language", imported: Files) -> str:
        """Returns the name under which a program of one file is built."""
        # Java needs a file to be named after its class, even in an entry without `kind: jvm`.
        if language.extensions == (".java",):
            from judge.languages.families.java_source import file_name

            return file_name(content, path.stem)
        if language.extensions and path.suffix not in language.extensions:
            return f"main{language.extensions[0]}"
        return f"main{path.suffix}"

    def grader_among(self, units: Files, solution: Files, is_folder: bool) -> str:
        """Returns the supplied unit that must start in the solution's place, or "" for none."""
        return ""

    def name_beside(self, units: Files, grader: str, fixed_name: str, own_name: str) -> str:
        """Returns a one-file solution's name beside the supplied units.

        It gives up its fixed name if they need that. It is then called `solution`, unless they
        ask for the name that its author gave it.
        """
        if self._may_keep(fixed_name, units):
            return fixed_name
        stem = Path(own_name).stem
        extension = Path(fixed_name).suffix
        escaped = re.escape(os.fsencode(stem))
        # As in `#include "tree.cpp"`, `require("./tree")` or Rust's `mod tree`.
        mention = rb"""["'/]%s(?:\.\w+)?["']|\bmod +%s\b""" % (escaped, escaped)
        is_asked_for = any(re.search(mention, content) for content in units.values())
        if is_asked_for and stem + extension not in units:
            return stem + extension
        return f"solution{extension}"

    def _may_keep(self, fixed_name: str, units: Files) -> bool:
        return fixed_name not in units and not any(map(is_entry, units))

    def entry_point(self, sources: "Sources", build: Path) -> str:
        """Returns what `{main}` means in the `run` command, once the sources are compiled."""
        return sources.main


class InterpretedFamily(Family):
    """Languages such as JavaScript and Ruby, which load their modules while they run."""

    kind = "script"
    loads_modules_at_run_time = True

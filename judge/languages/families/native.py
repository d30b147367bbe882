"""C and C++."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from judge.languages.families.general import Family, Files
from judge.languages.named_files import FileFinder, included_names, unconditional

if TYPE_CHECKING:
    from judge.languages.language import Language

# The end of a line whose last two bytes are a GBK character that ends in a backslash.
_AFTER_FALSE_BACKSLASH = rb"(?m)(?<=[\x81-\xfe]\\)[ \t]*$"


class NativeFamily(Family):
    """The files that a program includes come along, and the linker finds its `main`."""

    kind = "c"
    is_native = True
    needs_main_file = False

    def with_library_paths(self, language: "Language") -> "Language":
        """Adds the folders that the compiler's usual environment variables name."""
        folders = list(language.include_path)
        env = {}
        for variable in ("CPATH", "C_INCLUDE_PATH" if language.id == "c" else "CPLUS_INCLUDE_PATH"):
            value = dict(language.env).get(variable) or os.environ.get(variable, "")
            system_folders = []
            for folder in value.split(os.pathsep):
                if folder.startswith("/usr/"):
                    system_folders.append(folder)
                elif folder:
                    folders.append(Path(folder))
            # The compiler may read these by itself, and their headers often build on its own.
            if system_folders:
                env[variable] = os.pathsep.join(system_folders)
        env.update(language.env)
        include_path = tuple(folder.resolve() for folder in folders)
        return language._replace(include_path=include_path, env=tuple(env.items()))

    def is_unit(self, name: str, language: "Language") -> bool:
        return os.path.splitext(name)[1] == ".c" or super().is_unit(name, language)

    def without_decoding(self, content: bytes) -> bytes:
        # C takes any bytes, but a backslash at the end of a comment would swallow the next line.
        return re.sub(_AFTER_FALSE_BACKSLASH, b".", content)

    def with_included_files(
        self, files: dict[str, bytes], units: set[str], finder: FileFinder
    ) -> tuple[dict[str, bytes], set[str]]:
        files = finder.with_includes(files)
        if len(units) > 1:
            units = units - _always_included(files, units)
        return files, units

    def fixed_name(self, path: Path, content: bytes, language: "Language", imported: Files) -> str:
        name = super().fixed_name(path, content, language, imported)
        if name in included_names(content):  # it would include itself
            return f"_{name}"
        return name


def _always_included(files: Files, units: set[str]) -> set[str]:
    """Returns the files that a unit includes, which must not be compiled a second time."""
    included: set[str] = set()
    waiting = list(units)
    while waiting:
        name = waiting.pop()
        for target in included_names(unconditional(files[name])):
            path = os.path.normpath(os.path.join(os.path.dirname(name), target))
            if path in files and path not in included:
                included.add(path)
                waiting.append(path)
    return included

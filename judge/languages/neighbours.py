"""Explains a "not found" error by a file that lies near the source but is not in its build.

If `a.rs` says `mod adder;`, rustc complains that `adder` is not found, though `adder.rs` lies
beside it. The hint names that file. It is only a hint, so the matching is by words and may miss.
"""

import os
import re
from pathlib import Path

from judge.languages.sources import Sources
from judge.workspace.discovery import files_near
from judge.workspace.warnings import listed

_NOT_FOUND = re.compile(
    r"not found|(?:not|n't) (?:find|load|open|be found|exist|in std|in GOROOT)|no such file"
    r"|no module named|undefined:|unresolved|unbound|failed (?:to open|opening)|symbol:"
    r"|unable to read|cannot be read",
    re.IGNORECASE,
)
_DECLARATION = (
    r"\b(?:class|interface|enum|record|struct|object|namespace|type|func|fun|va[lr]|const)"
    r"[ \t]+(\w+)"
)
# The parts of a source that can name a module. `mod b;` may mean `b.rs`, but `let b = 1;` may not.
_MODULE_MENTION = r"""(?x)
      \b(?: import | from | mod | uses? | open | require\w* | include\w* | load )\b [^\n]*
    | "[^"\n]*" | '[^'\n]*'      # a string
    | \b[A-Z]\w*\.               # a qualifier, as in `Adder.add`
"""
_MAIN_FUNCTION = r"\b[Mm]ain\s*\("
_SHARE_A_NAMESPACE = (".java", ".kt", ".cs", ".go")
"""The extensions of languages in which a file uses another's names without importing it."""
_JAVASCRIPT = (".js", ".mjs", ".cjs", ".json")
_MOST_READ_BYTES = 100_000


def missing_neighbour_hint(error: str, sources: Sources) -> str:
    """Returns a line naming the files that a compiler's or a program's `error` asks for, if any."""
    is_single_file_on_disk = sources.shown and sources.folder
    if not is_single_file_on_disk:
        return ""
    folder = Path(sources.folder)
    needed = _files_asked_for(error, sources, folder)
    if not needed:
        return ""
    names = listed([os.path.normpath(folder / path) for path in needed], 3)
    if sources.name.endswith(".py"):
        return (
            f"it seems to need {names}, but only modules that an import statement names come "
            "along, from its own folder or from one under 'include:' in judge.yaml"
        )
    return (
        f"it seems to need {names}, but a single file is built alone; put the program's files "
        "in a folder of their own, and use 'judge submit TESTS FOLDER'"
    )


def has_sibling_source(sources: Sources) -> bool:
    """Says whether a file with the source's extension, and no `main`, lies in its folder."""
    if not sources.folder:
        return False
    folder = Path(sources.folder)
    extension = os.path.splitext(sources.name)[1]
    siblings = [path for path in files_near(folder) if "/" not in path and path.endswith(extension)]
    return any(not re.search(_MAIN_FUNCTION, _start_of(folder / path)) for path in siblings)


def _files_asked_for(error: str, sources: Sources, folder: Path) -> list[str]:
    """Returns the nearby files that the error's complaints are about, by the first rule to fit."""
    complaints = "\n".join(filter(_NOT_FOUND.search, error.split("\n")))
    if not complaints:
        return []
    code = sources.files[sources.shown].decode(errors="replace")
    candidates = _candidates(sources, code, folder)
    modules = _words(complaints) & _words(" ".join(re.findall(_MODULE_MENTION, code)))

    named_like_module = [path for path in candidates if _module_name(path) in modules]
    if named_like_module:
        return named_like_module
    in_package = [path for path in candidates if Path(path).parent.name.casefold() in modules]
    if in_package:
        return in_package
    if not sources.name.endswith(_SHARE_A_NAMESPACE):
        return []
    undeclared = set(re.findall(r"\w+", complaints)) & set(re.findall(r"\w+", code))
    undeclared -= set(re.findall(_DECLARATION, code))
    return [path for path in candidates if _is_library_of(folder / path, undeclared)]


def _candidates(sources: Sources, code: str, folder: Path) -> list[str]:
    """Returns the nearby files of the source's language that are not in its build."""
    extension = os.path.splitext(sources.name)[1]
    extensions = _JAVASCRIPT if extension in _JAVASCRIPT else (extension,)
    return [
        path
        for path in files_near(folder) + _paths_above(code, folder, extensions)
        if path.endswith(extensions) and path != sources.name and path not in sources.files
    ]


def _paths_above(code: str, folder: Path, extensions: tuple[str, ...]) -> list[str]:
    """Returns the existing files that the code names by a path such as `../lib/adder`."""
    paths = re.findall(r"""["'/](\.\./[\w./-]{1,200})["']""", code)
    spellings = [path + ending for path in paths for ending in ("", *extensions)]
    return [path for path in spellings if os.path.isfile(folder / path)]


def _is_library_of(path: Path, names: set[str]) -> bool:
    """Says whether a file declares one of these names, and is not a program of its own."""
    code = _start_of(path)
    declares_one = not names.isdisjoint(re.findall(_DECLARATION, code))
    return declares_one and not re.search(_MAIN_FUNCTION, code)


def _words(text: str) -> set[str]:
    lowered = text.casefold()
    return {*re.findall(r"\w+", lowered), *re.findall(r"[\w-]+", lowered)}


def _module_name(path: str) -> str:
    """Returns the name by which a program asks for a file: `a` for `a.rs` and for `a/mod.rs`."""
    file = Path(path.casefold())
    return file.parent.name if file.stem in ("mod", "index", "__init__") else file.stem


def _start_of(path: Path) -> str:
    try:
        with open(path, "rb") as file:
            return file.read(_MOST_READ_BYTES).decode(errors="replace")
    except OSError:
        return ""

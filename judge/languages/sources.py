"""Gathers a program's files as its compiler will see them.

`gather` takes four steps. It reads the program's own files, lays any supplied files over them,
adds the files that they include, and chooses the file that starts. A single file is given a fixed
name such as `main.cpp`, so that its own name never changes its verdict.
"""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from judge.languages.errors import CompileError
from judge.languages.families.general import Files, is_entry
from judge.languages.language import Language
from judge.languages.named_files import UP, FileFinder, Scope
from judge.languages.settings import Settings
from judge.languages.source_reader import SourceReader, is_source
from judge.languages.supplied import folder_for, grader_among, name_beside
from judge.model.programs import Source
from judge.workspace import text

__all__ = ["CompileError", "Sources", "gather"]


class Sources(NamedTuple):
    """All that goes into one build."""

    files: Mapping[str, bytes]
    """The contents of the files, by their paths in the build."""
    main: str
    """The file that starts."""
    units: tuple[str, ...]
    """The files that are given to the compiler."""
    name: str
    """What the user calls the main file."""
    shown: str = ""
    """For a program of one file, that file's name in the build. It need not be `main`."""
    data: tuple[str, ...] = ()
    """The files that the program finds in its working folder when it runs."""
    guessed: tuple[tuple[str, str], ...] = ()
    """The files that are not UTF-8, each with the encoding that it was taken to have, if any."""
    has_grader: bool = False
    """Whether `main` is the problem's, so that nothing of the solution's may start in its place."""
    folder: str = ""
    """Where the user has the files, for messages."""
    supplied: frozenset[str] = frozenset()
    """The files that come from the problem."""

    @property
    def names(self) -> tuple[str, str]:
        """Returns the name of the user's main file in the build, and their own name for it."""
        return self.shown or self.main, self.name

    @property
    def paths(self) -> dict[str, str]:
        """Returns the real path of each of the user's sources, by its name in the build."""
        relative = {
            name: name.replace(f"{UP}/", "../")
            for name in self.files
            if "." in name and name not in self.supplied and name not in self.data
        }
        relative[self.shown or self.main] = self.name
        return {
            name: os.path.normpath(os.path.join(self.folder, path))
            for name, path in relative.items()
        }


class _Draft(NamedTuple):
    """A program's files, part of the way through `gather`."""

    own: dict[str, bytes]
    imported: dict[str, bytes]
    main: str = ""
    """The file that starts, if that is known yet."""
    single_file: str = ""
    """The only name in `own`, or "" if the program is a folder."""
    has_grader: bool = False


def gather(
    path: Path,
    language: Language,
    settings: Settings,
    scope: Scope,
    supplied: Path | None = None,
    is_helper: bool = False,
    source: Source | None = None,
) -> Sources:
    """Reads the program at `path`, or in `source`, with the files that it names.

    Raises CompileError if they cannot make a program.
    """
    reader = SourceReader(language, settings.encoding)
    finder = FileFinder(
        _own_folders(path), scope, language.include_path, settings.includes, reader.source
    )
    if path.is_dir():
        draft = _folder_draft(path, reader.folder(path), language, finder, is_helper)
    else:
        content = _content_of(source) if source else reader.source(path)
        draft = _file_draft(path, content, language, finder, is_helper)

    supplied_folder = folder_for(supplied, language)
    supplied_files = reader.folder(supplied_folder) if supplied_folder else {}
    if supplied_files:
        draft = _beside_supplied(draft, path.name, _units_among(supplied_files, language), language)

    files, units = _files_and_units(draft, supplied_files, language, finder)
    if not units:
        raise CompileError(f"there is no {language.name} source in {path.name}")
    main = draft.main or _main_file(units, language)
    return Sources(
        files=files,
        main=main,
        units=tuple(units),
        name=path.name if draft.single_file else main,
        shown=draft.single_file,
        data=_data_files(draft, supplied_files, language, is_helper),
        guessed=tuple(reader.guessed.items()),
        has_grader=draft.has_grader,
        supplied=frozenset(supplied_files),
    )


def _own_folders(path: Path) -> tuple[Path, ...]:
    """Returns where the files lie that a program names. For a link, its target's folder counts."""
    if path.is_dir():
        return (path.resolve(),)
    return path.parent.resolve(), path.resolve().parent


def _content_of(source: Source) -> bytes:
    return text.clean(source.code.encode(errors="backslashreplace"))


def _units_among(files: Files, language: Language) -> dict[str, bytes]:
    return {name: files[name] for name in files if language.family.is_unit(name, language)}


def _file_draft(
    path: Path, content: bytes, language: Language, finder: FileFinder, is_helper: bool
) -> _Draft:
    imported = language.family.imported_files(content, finder, path.resolve(), is_helper)
    name = language.family.fixed_name(path, content, language, imported)
    return _Draft({name: content}, imported, main=name, single_file=name)


def _folder_draft(
    path: Path, own: dict[str, bytes], language: Language, finder: FileFinder, is_helper: bool
) -> _Draft:
    units = _units_among(own, language)
    imported = {}
    if language.include_path:  # otherwise the folder holds all that it can import
        all_code = b"\n".join(units.values())
        imported = language.family.imported_files(all_code, finder, path.resolve(), is_helper)
    named_like_folder = [name for name in units if os.path.splitext(name)[0] == path.name]
    if named_like_folder and not any(map(is_entry, own)):
        return _Draft(own, imported, main=named_like_folder[0])
    return _Draft(own, imported)


def _beside_supplied(draft: _Draft, own_name: str, units: Files, language: Language) -> _Draft:
    """Lets a grader among the supplied units start, and gives a single file the name it needs."""
    if not draft.single_file:
        grader = grader_among(units, draft.own, language, is_folder=True)
        return draft._replace(main=grader or draft.main, has_grader=bool(grader))

    content = draft.own[draft.single_file]
    grader = grader_among(units, {own_name: content}, language, is_folder=False)
    name = name_beside(units, grader, draft.single_file, own_name, language)
    main = grader
    if not grader and language.family.starts_solution_unless_grader:
        main = name
    return draft._replace(own={name: content}, main=main, single_file=name, has_grader=bool(grader))


def _files_and_units(
    draft: _Draft, supplied_files: Files, language: Language, finder: FileFinder
) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """Returns all the files of the build, and the units among them in order of name."""
    files = {**draft.imported, **draft.own, **supplied_files}
    units = set(_units_among({**draft.own, **supplied_files}, language))
    if draft.single_file:  # whatever its extension
        units.add(draft.single_file)
    files, units = language.family.with_included_files(files, units, finder)
    return files, {name: files[name] for name in sorted(units)}


def _data_files(
    draft: _Draft, supplied_files: Files, language: Language, is_helper: bool
) -> tuple[str, ...]:
    """Returns the files for the working folder. A solution cannot bring any of its own."""
    names = list(supplied_files)
    if is_helper and not draft.single_file:
        names = [*draft.own, *names]
    return tuple(name for name in names if not is_source(name, language))


def _main_file(units: Files, language: Language) -> str:
    """Returns the unit that starts, by the first rule that gives one."""
    for rule in (_called_main, _any_without_a_choice, _mentioned_by_no_other, _any_if_unused):
        main = rule(units, language)
        if main:
            return main
    extension = Path(min(units)).suffix
    raise CompileError(f"cannot tell which file to start; name it main{extension}")


def _called_main(units: Files, language: Language) -> str:
    """The rule that `__main__.py` starts, or else the `main.*` that is nearest to the top."""
    if "__main__.py" in units:
        return "__main__.py"
    return min(filter(is_entry, units), key=_depth, default="")


def _any_without_a_choice(units: Files, language: Language) -> str:
    """The rule for a single unit, and for a family that finds the start by itself."""
    if len(units) == 1 or not language.family.needs_main_file:
        return min(units, key=_depth)
    return ""


def _mentioned_by_no_other(units: Files, language: Language) -> str:
    """The rule that a library is named by the files that use it, and the main file by none."""
    unmentioned = _unmentioned(units)
    return unmentioned[0] if len(unmentioned) == 1 else ""


def _any_if_unused(units: Files, language: Language) -> str:
    """The rule that the choice matters only for messages if no command has `{main}`."""
    if "{main}" in " ".join(language.compile + language.run):
        return ""
    unmentioned = _unmentioned(units)
    return unmentioned[0] if unmentioned else min(units, key=_depth)


def _unmentioned(units: Files) -> list[str]:
    """Returns the units whose stem is not a word in any other unit."""
    names = []
    for name in units:
        word = rb"\b%s\b" % re.escape(os.fsencode(Path(name).stem))
        if not any(re.search(word, units[other]) for other in units if other != name):
            names.append(name)
    return names


def _depth(name: str) -> int:
    return name.count("/")

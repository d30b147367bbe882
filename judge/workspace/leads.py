"""Looks around a problem that has no tests, for files that may have been meant as its tests.

Nothing found here is used, since it may well belong to another problem. It is only named.
"""

import os
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from judge.model.names import natural_key
from judge.model.problem import Problem
from judge.workspace.discovery import files_near, is_archive, is_input, is_test_file
from judge.workspace.pairing import pair_by_words
from judge.workspace.warnings import listed

# The files in which editors and their plug-ins are known to keep tests.
_EDITOR_STORE = r"(?i)(\.testcases|\.prob|[:_]tests|\.task|\.cpeditor|tests?\.(json|ya?ml|toml))$"
_EDITOR_FOLDERS = (".cph", ".cph-ng", ".competitest", ".testcases", ".tests")
_DATA_EXTENSIONS = (".txt", ".dat", ".data")
_TEST_FOLDER = r"(?i)tests?|test[-_ ]?(cases|data)|samples?|examples?|data|cases"
_MOST_NAMED = 4


def leads_for(problem: Problem) -> list[str]:
    """Returns a sentence for each kind of thing nearby that may hold the problem's tests."""
    if problem.location.owner:
        folder = problem.location.owner.parent
        source = shlex.quote(str(problem.location.owner))
        return [*_leads_in(folder, source), *_leads_above(folder, source)]
    leads = list(_leads_in(problem.tests_folder, "FILE"))
    if problem.location.spec_path:
        leads += _leads_in(problem.folder, "FILE")
        leads += _misnamed_folders(problem)
    return leads


def _shown(paths: list[Path], ending: str = "") -> str:
    """Returns the first few paths as a phrase, relative to the current folder."""
    return listed([os.path.relpath(path) + ending for path in paths], _MOST_NAMED)


def _holds_tests(paths: list[str]) -> bool:
    return any(map(is_input, paths)) or any(pair_by_words(paths))


def _leads_in(folder: Path, source: str) -> Iterator[str]:
    """Yields the leads in and below a folder. `source` is the word for the file in a command."""
    paths = files_near(folder)
    archives = [folder / path for path in paths if is_archive(path)]
    if archives:
        yield f"Archives are not read. If the tests are in one, unpack it: {_shown(archives)}."

    stores = [folder / path for path in paths if re.search(_EDITOR_STORE, path)]
    for name in _EDITOR_FOLDERS:
        stores += (path for path in _entries(folder / name) if os.path.isfile(path))
    if stores:
        yield f"These may hold tests, but of another file or in an unknown form: {_shown(stores)}."

    yield from _leads_in_subfolders(folder, paths, source)

    loose = [folder / path for path in paths if "/" not in path and _may_be_test_file(path)]
    if loose:
        yield f"These files are not named as its tests: {_shown(loose)}."


def _may_be_test_file(name: str) -> bool:
    return is_test_file(name) or name.lower().endswith(_DATA_EXTENSIONS)


def _leads_in_subfolders(folder: Path, paths: list[str], source: str) -> Iterator[str]:
    """Yields the subfolders that hold tests, and the files in others that are halves of tests."""
    by_subfolder = defaultdict(list)
    for path in paths:
        if "/" in path:
            by_subfolder[path.partition("/")[0]].append(path)
    names = sorted(by_subfolder, key=natural_key)
    with_tests = [name for name in names if _holds_tests(by_subfolder[name])]
    if with_tests:
        # `1/input.txt` and `in/1.txt` are parts of a set of tests that starts one folder up.
        is_part = re.search(r"(?i)[0-9]$|^in(puts?)?$", with_tests[0])
        chosen = folder if is_part else folder / with_tests[0]
        shown = _shown([folder / name for name in with_tests], "/")
        yield f"There are tests in {shown}. If they are its own: {_command(chosen, source)}"
    unpaired = []
    for name in names:
        if name not in with_tests:
            unpaired += [folder / path for path in _halves_of_tests(name, by_subfolder[name])]
    if unpaired:
        yield f"These files do not pair up as inputs and answers: {_shown(unpaired)}."


def _halves_of_tests(subfolder: str, paths: list[str]) -> list[str]:
    """Returns the files that look like test files. Under `tests/` and the like, any data does."""
    if re.fullmatch(_TEST_FOLDER, subfolder):
        return list(filter(_may_be_test_file, paths))
    return list(filter(is_test_file, paths))


def _leads_above(folder: Path, source: str) -> Iterator[str]:
    """Yields the folders of tests beside the source's own, as `tests/` is beside `src/`."""
    above = folder.resolve().parent
    for other in _subfolders(above):
        is_named_for_tests = re.fullmatch(_TEST_FOLDER, other.name)
        if is_named_for_tests and other != folder.resolve() and _holds_tests(files_near(other)):
            command = _command(other, source)
            yield f"There are tests in {_shown([other], '/')}. If they are its own: {command}"


def _misnamed_folders(problem: Problem) -> Iterator[str]:
    """Yields the folders of a workspace that hold tests which no problem reads."""
    root = problem.tests_folder.parent.parent
    candidates = [
        other
        for other in _subfolders(root / "testcases")
        if not (root / "problems" / other.name).is_dir()
    ]
    candidates += (other / problem.id for other in _subfolders(root))
    for other in candidates:
        if other not in (problem.folder, problem.tests_folder) and _holds_tests(files_near(other)):
            yield f"There are tests in {_shown([other], '/')}. If they are its own, move them here."


def _subfolders(folder: Path) -> list[Path]:
    return [path for path in _entries(folder) if os.path.isdir(path)]


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


def _command(folder: Path, source: str) -> str:
    return f"judge submit {shlex.quote(os.path.relpath(folder))} {source}"

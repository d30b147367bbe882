"""Imports `include/`, which holds the files that a Kattis package adds to submissions."""

from pathlib import Path

from judge.exchange.archive import visible_entries
from judge.exchange.draft import Draft
from judge.exchange.kattis.names import LANGUAGE_FOLDERS
from judge.exchange.notes import Consequence

_OUR_LANGUAGES = {kattis: ours for ours, kattis in LANGUAGE_FOLDERS.items()}


def add_included_files(package: Path, draft: Draft) -> None:
    """Makes each language's folder the supplied files of that language."""
    folders = {path.name: path for path in visible_entries(package / "include")}
    for name, folder in folders.items():
        language = _OUR_LANGUAGES.get(name, name)
        is_known = language == "default" or language in draft.languages.by_id
        is_superseded = LANGUAGE_FOLDERS.get(name) in folders  # as `python` is by `python3`
        if not (is_known and folder.is_dir()):
            feature = f"include/{name} was left out: it is for no language known here"
            draft.lose(feature, Consequence.SOLUTION_MAY_FAIL)
        elif not is_superseded:
            for path in visible_entries(folder):
                draft.supply(language, path)
    if "c" in folders and "cpp" not in folders:
        # Here C++ would fall back on C's files, but in the package it gets the default ones.
        draft.supply("cpp", *visible_entries(package / "include/default"))

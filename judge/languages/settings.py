"""The user's settings, from their own `judge.yaml` and from a workspace's."""

import os
from pathlib import Path
from typing import NamedTuple

from judge.languages.entries import beside_settings, built_in_languages, read_entries
from judge.languages.language import Languages
from judge.model.units import parse_encoding
from judge.workspace.nodes import Fields, Node


class Settings(NamedTuple):
    """What `judge.yaml` decides."""

    languages: Languages
    includes: tuple[Path, ...] = ()
    """The folders of libraries, which programs may include, import and read."""
    encoding: str | None = None
    """Encoding of the user's files that are not UTF-8, from `--encoding` or `judge.yaml`."""

    def without_libraries(self) -> "Settings":
        """Returns the settings of a machine that has none of the user's libraries."""
        return Settings(self.languages.without_libraries(), (), self.encoding)


def user_settings() -> Path:
    """Returns the path of the user's own `judge.yaml`, which need not exist."""
    folder = os.environ.get("XDG_CONFIG_HOME", "")
    if not os.path.isabs(folder):
        folder = os.path.expanduser("~/.config")
    return Path(folder, "judge", "judge.yaml")


def load_settings(workspace: Path | None, encoding: str | None = None) -> Settings:
    """Reads the built-in languages, then the user's settings, then the workspace's.

    `encoding` overrides the one that they state.
    """
    paths = [user_settings()]
    if workspace:
        paths.append(workspace / "judge.yaml")
    languages = built_in_languages()
    includes: list[Path] = []
    stated_encoding = None
    for path in filter(os.path.exists, paths):
        fields = _read_file(path)
        includes = [*map(_library_folder, fields.entries("include")), *includes]
        if "languages" in fields:
            languages = read_entries(fields["languages"], languages)
        stated_encoding = fields.parse("encoding", parse_encoding, stated_encoding)
    by_id = {name: entry.family.with_library_paths(entry) for name, entry in languages.items()}
    return Settings(Languages(by_id), tuple(dict.fromkeys(includes)), encoding or stated_encoding)


def _read_file(path: Path) -> Fields:
    from judge.workspace import yaml_files

    return yaml_files.load(path).fields(("languages", "include", "encoding"))


def _library_folder(node: Node) -> Path:
    folder = beside_settings(node, node.text())
    if not os.path.isdir(folder):
        fix = "Give a folder, relative to judge.yaml."
        raise node.error(f"there is no folder '{node.text()}'", fix)
    return folder.resolve()

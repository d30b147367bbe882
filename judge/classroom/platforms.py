"""Reads who handed in what from a platform's download. Each platform is one function."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from judge.classroom.times import parse_time
from judge.exchange.archive import visible_entries
from judge.model.errors import UsageError
from judge.workspace import text

MOODLE = "Moodle"
CANVAS = "Canvas"

Entries = Mapping[str, Path]
"""What lies in a folder, by readable name."""


class Attempt(NamedTuple):
    """A hand-in, or a part of it: parts with the same `key` and `time` belong together."""

    key: str
    """What tells the student from all others."""
    name: str
    files: Entries
    """Files and folders, under the names that the student gave them."""
    used: tuple[Path, ...] = ()
    """Other entries of the download that it accounts for."""
    ids: tuple[str, ...] = ()
    """What a roster may call the student, the surest first."""
    time: datetime | None = None
    is_late: bool = False
    feedback_name: str = ""
    """The name under which the platform takes a file back."""
    task: str = ""
    missing: tuple[str, ...] = ()
    """Files or folders that the platform lists for it, but that are not in the download."""


def _shared_start(names: list[str], mark: str) -> str:
    """Returns what all the names start with, up to the last `mark` in that."""
    return "".join(os.path.commonprefix(names).rpartition(mark)[:2])  # noqa: RUF071


def moodle(folder: Path, entries: Entries) -> Iterator[Attempt]:
    for name, path in entries.items():
        found = re.fullmatch(r"(?s)(.+?)(?:_(\d+))?_assignsubmission_([a-z]+)(_?)(.*)", name)
        if found:
            who, number, kind, mark, own = found.groups("")
            prefix = f"{name[: found.start(3)]}file{mark}{'/' * path.is_dir()}"
            files = {own: path} if kind == "file" else {f"typed text/{own}": path}
            ids = (number,) if number else ()
            yield Attempt(
                number or who, who, files, (), ids, feedback_name=f"{prefix}feedback.html"
            )


def canvas(folder: Path, entries: Entries) -> Iterator[Attempt]:
    who = r"(?:(LATE)_)?anon_(\w+?)|([^A-Z ]*?)_(?:(LATE|late)_)?(\d+)"
    for name, path in entries.items():
        found = re.fullmatch(rf"(?s)(?:{who})_(?:(\d+)_(.+)|((?:text|link)\.html))", name)
        if found and not path.is_dir():
            early_mark, token, student, late_mark, number, _, own, typed = found.groups("")
            back = f"{name[: found.start(7)]}feedback.html" if own else ""
            key, is_late = token or number, bool(early_mark or late_mark)
            shown = student or f"anon_{token}"
            yield Attempt(key, shown, {own or typed: path}, (), (key,), None, is_late, back)


def blackboard(folder: Path, entries: Entries) -> Iterator[Attempt]:
    pattern = r"(?s)(.+)_attempt_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))"
    parts = [
        (found, path) for name, path in entries.items() if (found := re.fullmatch(pattern, name))
    ]
    receipts = {
        found.group(1, 2): text.clean(path.read_bytes()).decode(errors="replace")
        for found, path in parts
        if not found[3] and path.is_file() and not path.is_symlink()
    }
    # Both the task and the user may hold underscores; a receipt says where one ends.
    task = _shared_start([found[1] for found, _ in parts], "_")
    for found, path in parts:
        receipt = receipts.get(found.group(1, 2), "")
        named = re.search(r"(?m)^Name:[ \t]*(.*?) *\(([^()]+)\)[ \t]*$", receipt)
        is_named = named and found[1].endswith(f"_{named[2]}")
        user = named[2] if named and is_named else found[1].removeprefix(task)
        pairs = re.findall(r"Original filename: (.+)\n\s*Filename: (.+)", receipt)
        own = next((old for old, new in pairs if new.strip() == found[0]), found[3])
        files = {os.path.basename(own.strip()): path} if own else {}
        time = parse_time(re.sub(r"-(..)-(..)-(..)$", r" \1:\2:\3", found[2]))
        title = found[1].removesuffix(f"_{user}")
        missing = tuple(old.strip() for old, new in pairs if new.strip() not in entries)
        name = named[1] if named else user
        yield Attempt(user, name, files, (path,), (user,), time, task=title, missing=missing)


def gradescope(folder: Path, entries: Entries) -> Iterator[Attempt]:
    path = entries.get("submission_metadata.yml")
    if path is None:
        return
    for name, about in _gradescope_metadata(path).items():
        # The folder of an entry that names nobody is reported as unused.
        if not isinstance(about, dict) or not isinstance(about.get(":submitters"), list):
            continue
        time = parse_time(str(about.get(":created_at", "")))
        files = {"": entries[name]} if name in entries else {}
        missing = () if files else (name,)
        for person in about[":submitters"]:
            if not isinstance(person, dict):
                continue
            ids = tuple(str(person[each]) for each in (":email", ":sid") if person.get(each))
            shown = str(person.get(":name") or (ids[0] if ids else name))
            key = ids[0].casefold() if ids else f"{shown}/{name}"  # namesakes stay apart
            yield Attempt(key, shown, files, (path,), ids, time, missing=missing)


def _gradescope_metadata(path: Path) -> dict[str, object]:
    import yaml

    # Some exports have a line that ends or starts a YAML document between two submissions.
    content = re.sub(rb"(?m)^(\.\.\.|---)[ \t]*\r?$", b"", path.read_bytes())
    damaged = UsageError(f"{path.name} is damaged", "Export the submissions again.")
    try:
        listed = yaml.load(content, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.YAMLError:
        raise damaged from None
    if not isinstance(listed, dict):
        raise damaged
    return listed


def github_classroom(folder: Path, entries: Entries) -> Iterator[Attempt]:
    clones = [name for name, path in entries.items() if os.path.isdir(path / ".git")]
    slug = re.sub(r"-submissions$", "-", folder.name)
    if slug == folder.name:
        folders = [name for name, path in entries.items() if path.is_dir()]
        slug = _shared_start(folders, "-") if clones[1:] else ""
        if any(name.removeprefix(slug).isdecimal() for name in folders):
            return  # numbered folders, such as team-1 and team-2, keep their whole names
    for name, path in entries.items():
        if slug and name.startswith(slug) and path.is_dir():
            login = name.removeprefix(slug)
            yield Attempt(login, login, {"": path}, (), (name, login))


def _people_in(people: Path, entries: Entries) -> Iterator[Attempt]:
    for path in filter(Path.is_dir, visible_entries(people)):
        yield Attempt(path.name, path.name, {"": path}, tuple(entries.values()))


def lemon(folder: Path, entries: Entries) -> Iterator[Attempt]:
    if "source" in entries and ("data" in entries or any(n.endswith(".cdf") for n in entries)):
        yield from _people_in(entries["source"], entries)


def themis(folder: Path, entries: Entries) -> Iterator[Attempt]:
    folders = {name.lower(): path for name, path in entries.items()}
    if "contestants" in folders and "tasks" in folders:
        yield from _people_in(folders["contestants"], entries)
    for name, path in entries.items():
        if found := re.fullmatch(r"\d*\[(.+)\]\[(.+)\](\.\w+)", name):
            yield Attempt(found[1], found[1], {found[2] + found[3]: path})


ADAPTERS: Sequence[tuple[str, Callable[[Path, Entries], Iterator[Attempt]]]] = (
    (MOODLE, moodle),
    ("Blackboard", blackboard),
    ("Gradescope", gradescope),
    (CANVAS, canvas),
    ("Lemon", lemon),
    ("Themis", themis),
    ("GitHub Classroom", github_classroom),
)

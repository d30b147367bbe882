"""Reads who handed in what from a learning platform's download.

Each platform has one reader, listed in `READERS`. A reader gets a folder and its entries, and
yields an `Attempt` for each entry that is named in its platform's way. For another platform's
download it yields nothing.
"""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

from judge.classroom.times import parse_time
from judge.exchange.archive import visible_entries
from judge.model.errors import UsageError
from judge.workspace import text

Entries = Mapping[str, Path]
"""Files and folders, by readable name."""


class Platform(Enum):
    """Where a download or a roster comes from. The values are shown to the user, and in JSON."""

    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    GRADESCOPE = "Gradescope"
    CANVAS = "Canvas"
    LEMON = "Lemon"
    THEMIS = "Themis"
    GITHUB_CLASSROOM = "GitHub Classroom"
    PLAIN = "plain folders"

    @property
    def flags_lateness(self) -> bool:
        """Says whether its downloads mark late work as such, where others give the time."""
        return self is Platform.CANVAS


class Attempt(NamedTuple):
    """A hand-in, or a part of it: parts with the same `key` and `time` belong together."""

    key: str
    """What tells the student from all others in this download."""
    name: str
    files: Entries
    """Its files and folders, under the student's own names. The name "" is the whole hand-in."""
    used: tuple[Path, ...] = ()
    """Other entries of the download that it accounts for, such as a receipt."""
    ids: tuple[str, ...] = ()
    """What a roster may call the student, the surest first."""
    time: datetime | None = None
    is_late: bool = False
    """Whether the platform flags it as late."""
    feedback_name: str = ""
    """The name under which the platform takes a feedback page back."""
    assignment: str = ""
    """The assignment's title, if the download gives it."""
    missing: tuple[str, ...] = ()
    """Files or folders that the platform lists for it, but that are not in the download."""


TYPED_TEXT = "typed text"
"""The folder of a hand-in that holds what the student typed into the platform's editor."""

# As in `Ann Lee_17_assignsubmission_file_hw.py`, or the folder `Ann Lee_17_assignsubmission_file`.
_MOODLE_ENTRY = re.compile(
    r"(?s)(?P<student>.+?)(?:_(?P<number>\d+))?_assignsubmission_"
    r"(?P<plugin>[a-z]+)(?P<separator>_?)(?P<file>.*)"
)
# As in `leeann_LATE_17_903_hw.py`, `leeann_17_text.html` or `LATE_anon_x7Yz_903_hw.py`.
_CANVAS_ENTRY = re.compile(
    r"(?s)(?:(?P<anonymous_late>LATE_)?anon_(?P<token>\w+?)"
    r"|(?P<student>[^A-Z ]*?)_(?P<late>LATE_|late_)?(?P<number>\d+))"
    r"_(?:\d+_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
# As in `HW_alee_attempt_2026-03-01-10-00-00_hw.py`. The attempt's receipt ends in `-00.txt`.
_BLACKBOARD_ENTRY = re.compile(
    r"(?s)(?P<attempt>(?P<title_and_user>.+)_attempt_"
    r"(?P<day>\d{4}-\d\d-\d\d)-(?P<clock>\d\d-\d\d-\d\d))(?:\.txt|_(?P<file>.+))"
)
# As in `Name: Ann Lee (alee)`.
_RECEIPT_STUDENT = re.compile(r"(?m)^Name:[ \t]*(?P<name>.*?) *\((?P<user>[^()]+)\)[ \t]*$")
_RECEIPT_FILE = re.compile(r"Original filename: (.+)\n\s*Filename: (.+)")
_YAML_DOCUMENT_MARKER = re.compile(rb"(?m)^(\.\.\.|---)[ \t]*\r?$")
# As in `12[ann][task].pas`.
_THEMIS_ENTRY = re.compile(r"\d*\[(?P<student>.+)\]\[(?P<problem>.+)\](?P<suffix>\.\w+)")


def read_moodle(folder: Path, entries: Entries) -> Iterator[Attempt]:
    for name, path in entries.items():
        match = _MOODLE_ENTRY.fullmatch(name)
        if match is None:
            continue
        file_name = match["file"]
        if match["plugin"] != "file":
            file_name = f"{TYPED_TEXT}/{file_name}"
        feedback_prefix = f"{name[: match.start('plugin')]}file{match['separator']}"
        if path.is_dir():
            feedback_prefix += "/"
        number = match["number"]
        yield Attempt(
            key=number or match["student"],
            name=match["student"],
            files={file_name: path},
            ids=(number,) if number else (),
            feedback_name=f"{feedback_prefix}feedback.html",
        )


def read_canvas(folder: Path, entries: Entries) -> Iterator[Attempt]:
    for name, path in entries.items():
        match = _CANVAS_ENTRY.fullmatch(name)
        if match is None or path.is_dir():
            continue
        if match["file"]:
            file_name = match["file"]
            feedback_name = f"{name[: match.start('file')]}feedback.html"
        else:
            file_name = f"{TYPED_TEXT}/{match['typed']}"
            feedback_name = ""
        key = match["token"] or match["number"]
        yield Attempt(
            key=key,
            name=match["student"] or f"anon_{match['token'] or ''}",
            files={file_name: path},
            ids=(key,),
            is_late=bool(match["late"] or match["anonymous_late"]),
            feedback_name=feedback_name,
        )


def read_blackboard(folder: Path, entries: Entries) -> Iterator[Attempt]:
    matches = [match for match in map(_BLACKBOARD_ENTRY.fullmatch, entries) if match]
    receipts = {}
    for match in matches:
        path = entries[match.string]
        if not match["file"] and path.is_file() and not path.is_symlink():
            receipts[match["attempt"]] = text.clean(path.read_bytes()).decode(errors="replace")
    title_prefix = _shared_prefix([match["title_and_user"] for match in matches], "_")
    for match in matches:
        receipt = receipts.get(match["attempt"], "")
        yield _blackboard_part(match, entries, receipt, title_prefix)


def _blackboard_part(
    match: re.Match[str], entries: Entries, receipt: str, title_prefix: str
) -> Attempt:
    """Returns the part of an attempt that is one file, or is only the receipt."""
    path = entries[match.string]
    user, name = _blackboard_student(match["title_and_user"], receipt, title_prefix)
    # Blackboard may change a file's name, and the receipt then has the student's own.
    original_names = {new.strip(): old.strip() for old, new in _RECEIPT_FILE.findall(receipt)}
    file_name = original_names.get(match.string, match["file"])
    return Attempt(
        key=user,
        name=name,
        files={os.path.basename(file_name.strip()): path} if file_name else {},
        used=(path,),
        ids=(user,),
        time=parse_time(f"{match['day']} {match['clock'].replace('-', ':')}"),
        assignment=match["title_and_user"].removesuffix(f"_{user}"),
        missing=tuple(old for new, old in original_names.items() if new not in entries),
    )


def _blackboard_student(title_and_user: str, receipt: str, title_prefix: str) -> tuple[str, str]:
    """Returns the user name and the full name.

    Both the title and the user may hold underscores. The receipt says where the title ends.
    Without one, the title is taken to be what all the attempts start with.
    """
    user = title_and_user.removeprefix(title_prefix)
    student = _RECEIPT_STUDENT.search(receipt)
    if student is None:
        return user, user
    if title_and_user.endswith(f"_{student['user']}"):
        user = student["user"]
    return user, student["name"]


def read_gradescope(folder: Path, entries: Entries) -> Iterator[Attempt]:
    metadata_path = entries.get("submission_metadata.yml")
    if metadata_path is None:
        return
    for folder_name, metadata in _gradescope_metadata(metadata_path).items():
        # The folder of an entry that names nobody is reported as unused.
        if not isinstance(metadata, dict) or not isinstance(metadata.get(":submitters"), list):
            continue
        time = parse_time(str(metadata.get(":created_at", "")))
        shared = Attempt(key="", name="", files={}, used=(metadata_path,), time=time)
        if folder_name in entries:
            shared = shared._replace(files={"": entries[folder_name]})
        else:
            shared = shared._replace(missing=(folder_name,))
        for submitter in metadata[":submitters"]:
            if isinstance(submitter, dict):
                yield _for_submitter(shared, submitter, folder_name)


def _for_submitter(shared: Attempt, submitter: dict[str, Any], folder_name: str) -> Attempt:
    """Returns a Gradescope hand-in under the name of one of the students who made it."""
    ids = tuple(str(submitter[field]) for field in (":email", ":sid") if submitter.get(field))
    if ids:
        name = str(submitter.get(":name") or ids[0])
        return shared._replace(key=ids[0].casefold(), name=name, ids=ids)
    name = str(submitter.get(":name") or folder_name)
    return shared._replace(key=f"{name}/{folder_name}", name=name)  # namesakes stay apart


def _gradescope_metadata(path: Path) -> dict[str, object]:
    import yaml

    # Some exports have a line that ends or starts a YAML document between two submissions.
    content = _YAML_DOCUMENT_MARKER.sub(b"", path.read_bytes())
    damaged = UsageError(f"{path.name} is damaged", "Export the submissions again.")
    try:
        metadata = yaml.load(content, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.YAMLError:
        raise damaged from None
    if not isinstance(metadata, dict):
        raise damaged
    return metadata


def read_github_classroom(folder: Path, entries: Entries) -> Iterator[Attempt]:
    """Reads clones such as `hw-alee`, where `hw-` is the assignment and `alee` the login."""
    prefix = _repository_prefix(folder, entries)
    if not prefix:
        return
    for name, path in entries.items():
        if name.startswith(prefix) and path.is_dir():
            login = name.removeprefix(prefix)
            yield Attempt(key=login, name=login, files={"": path}, ids=(name, login))


def _repository_prefix(folder: Path, entries: Entries) -> str:
    """Returns what the names of an assignment's repositories start with, or an empty string."""
    if folder.name.endswith("-submissions"):  # as `gh classroom clone` names it
        return folder.name.removesuffix("submissions")
    clones = [path for path in entries.values() if os.path.isdir(path / ".git")]
    if len(clones) < 2:
        return ""
    folders = [name for name, path in entries.items() if path.is_dir()]
    prefix = _shared_prefix(folders, "-")
    if any(name.removeprefix(prefix).isdecimal() for name in folders):
        return ""  # numbered folders, such as team-1 and team-2, keep their whole names
    return prefix


def read_lemon(folder: Path, entries: Entries) -> Iterator[Attempt]:
    is_contest = "data" in entries or any(name.endswith(".cdf") for name in entries)
    if is_contest and "source" in entries:
        yield from _contestants_in(entries["source"], entries)


def read_themis(folder: Path, entries: Entries) -> Iterator[Attempt]:
    """Reads a whole contest's folder, or the files that Themis collects over a network."""
    by_lower_name = {name.lower(): path for name, path in entries.items()}
    if "contestants" in by_lower_name and "tasks" in by_lower_name:
        yield from _contestants_in(by_lower_name["contestants"], entries)
    for name, path in entries.items():
        match = _THEMIS_ENTRY.fullmatch(name)
        if match:
            files = {match["problem"] + match["suffix"]: path}
            yield Attempt(key=match["student"], name=match["student"], files=files)


def _contestants_in(folder: Path, contest: Entries) -> Iterator[Attempt]:
    """Yields a hand-in for each subfolder. The rest of the contest's files count as used."""
    used = tuple(contest.values())
    for path in visible_entries(folder):
        if path.is_dir():
            yield Attempt(key=path.name, name=path.name, files={"": path}, used=used)


def _shared_prefix(names: list[str], separator: str) -> str:
    """Returns what all the names start with, up to a separator: `hw-` for `hw-al` and `hw-ann`."""
    common = os.path.commonprefix(names)  # noqa: RUF071
    return common[: common.rfind(separator) + 1]


READERS: Mapping[Platform, Callable[[Path, Entries], Iterator[Attempt]]] = {
    Platform.MOODLE: read_moodle,
    Platform.BLACKBOARD: read_blackboard,
    Platform.GRADESCOPE: read_gradescope,
    Platform.CANVAS: read_canvas,
    Platform.LEMON: read_lemon,
    Platform.THEMIS: read_themis,
    Platform.GITHUB_CLASSROOM: read_github_classroom,
}
"""They are tried in this order, so the most distinctive names come first."""

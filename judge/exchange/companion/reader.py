"""Parses the JSON that Competitive Companion sends, and saves it as a problem."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from judge.exchange.companion.short_ids import short_id
from judge.exchange.draft import Draft, safe_id
from judge.languages.settings import Settings
from judge.model.errors import UsageError
from judge.workspace import store, workspace

_LONGEST_NAME = 300
_LONGEST_URL = 2000
_LARGEST_LIMIT = 1e6
"""A limit above this, in milliseconds or MiB, is taken for a mistake and is ignored."""
_REGEX_SYNTAX = re.compile(
    r"""
      \.\*\??            # any text, which is dropped
    | ^\^ | \$$          # an anchor, which is dropped
    | \[(?P<member>.)\]  # a class of one character
    | \\(?P<escaped>.)   # an escaped character
    """,
    re.VERBOSE,
)


class SentProblem(NamedTuple):
    """A problem as the extension describes it."""

    spec: dict[str, Any]
    samples: list[tuple[bytes, bytes]]
    """The input and the answer of each sample."""
    short_id: str

    @property
    def title(self) -> str:
        return str(self.spec["title"])

    @property
    def is_interactive(self) -> bool:
        return "interactive" in self.spec


def parse(body: bytes) -> SentProblem:
    """Parses the body of a request. Raises ValueError if it is not a problem."""
    message = json.loads(body.removeprefix(b"json\n"))
    title = " ".join(_field(message, "name", str).split())[:_LONGEST_NAME]
    url = _field(message, "url", str, default="")[:_LONGEST_URL]
    spec: dict[str, Any] = {"title": title, "source": url, "answers_optional": True}
    spec |= _limits(message)
    spec["io"] = _named_files(message)
    if _field(message, "interactive", bool, default=False):
        spec |= {"interactive": True, "io": {}}
    samples = []
    for test in _field(message, "tests", list, default=[]):
        data = _field(test, "input", str, default="")
        answer = _field(test, "output", str, default="")
        samples.append((data.encode(), answer.encode()))
    contest = _field(message, "group", str, default="")[:_LONGEST_NAME]
    return SentProblem(spec, samples, short_id(url, title, contest))


def _field(holder: object, key: str, kind: Any, default: Any = None) -> Any:
    """Returns a field of a JSON object. Raises ValueError unless it is of this type."""
    if not isinstance(holder, dict):
        raise ValueError("expected an object")
    value = holder.get(key)
    if value is None:
        value = default
    if not isinstance(value, kind):
        raise ValueError(f"'{key}' is missing or of the wrong type")
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # JSON may hold half of a surrogate pair
    return value


def _limits(message: object) -> dict[str, str]:
    milliseconds = _field(message, "timeLimit", int | float, default=0)
    mebibytes = _field(message, "memoryLimit", int | float, default=0)
    limits = {}
    if 1 <= milliseconds <= _LARGEST_LIMIT:
        limits["time_limit"] = f"{milliseconds:.0f}ms"
    if 1 <= mebibytes <= _LARGEST_LIMIT:
        limits["memory_limit"] = f"{mebibytes:.0f}MiB"
    return limits


def _named_files(message: object) -> dict[str, Any]:
    """Returns the spec's `io`, which is empty if the problem uses the standard streams."""
    io: dict[str, Any] = {}
    for direction in ("input", "output"):
        stream = _field(message, direction, dict, default={})
        if stream.get("type") == "file":
            io[direction] = _field(stream, "fileName", str)
        elif stream.get("type") == "regex":
            io[direction] = _name_fitting(_field(stream, "pattern", str))
            io["streams_too"] = True
    return io


def _name_fitting(pattern: str) -> str:
    """Returns a file name that fits a regex: `sum_input.txt` for Meta's `sum_.*input[.]txt`."""
    return _REGEX_SYNTAX.sub(lambda match: match["member"] or match["escaped"] or "", pattern)


def save(sent: SentProblem, root: Path, settings: Settings) -> tuple[str, bool]:
    """Stores a problem unless it is here already. Returns its id, and whether it is new."""
    existing_id = _find_saved(sent, root, settings)
    if existing_id:
        return existing_id, False
    problem_id = _free_id(sent.short_id, root)
    with store.new_problem(root, problem_id) as draft_root:
        draft = Draft(draft_root, problem_id, settings)
        draft.spec |= sent.spec
        for number, (data, answer) in enumerate(sent.samples, 1):
            if sent.is_interactive:
                # These are the two sides of a dialogue, and would judge wrongly as a test.
                (draft.folder / f"dialogue-{number}.txt").write_bytes(data + b"\n" + answer)
            else:
                draft.add_test(f"sample-{number}", data, answer)
        draft.save()
    return problem_id, True


def _find_saved(sent: SentProblem, root: Path, settings: Settings) -> str | None:
    """Returns the id of the workspace's problem that has the same title and URL, if any."""
    if not (root / "problems").is_dir():
        return None
    likely_prefixes = (sent.short_id, safe_id(sent.title))
    for problem_id in workspace.problem_ids(root):
        if not problem_id.startswith(likely_prefixes):
            continue
        try:
            problem = workspace.load(problem_id, root, workspace.Reading(settings.languages.by_id))
        except UsageError:
            continue
        if problem.title == sent.title and problem.credits.source == sent.spec["source"]:
            return problem_id
    return None


def _free_id(wanted: str, root: Path) -> str:
    """Returns the first of ID, ID-2, ID-3 and so on that no folder of the workspace has."""
    problem_id = wanted
    number = 2
    while any((root / part / problem_id).exists() for part in workspace.PARTS):
        problem_id = f"{wanted}-{number}"
        number += 1
    return problem_id

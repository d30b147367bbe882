"""Submits to a contest's server through the Contest API, and waits for the verdict."""

import base64
import http.client
import json
import netrc
import os
import time
import urllib.error
import urllib.request
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from judge.contest.uploads import zip_of
from judge.model.errors import JudgeError, UsageError, suggest
from judge.model.names import folded
from judge.workspace.discovery import walk
from judge.workspace.text import read_file

_TIMEOUT_S = 30
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.1, 2.0
_PATIENCE_S = 120
"""How long a server may be away, as during a restart, while a verdict is awaited."""


class Sent(NamedTuple):
    """A submission that the server has stored."""

    id: str
    label: str
    language: str
    url: str
    """The address of its page."""


class ContestClient:
    """A team's connection to one server. Its methods raise UsageError and JudgeError."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.username:
            raise UsageError(f"cannot use the server '{url}'", "Write http://HOST:PORT.")
        self._root = f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/').removesuffix('/api')}"
        self._authorization = _authorization_for(parts.hostname)
        [contest, *_] = self._ask("contests")
        self._contest = f"contests/{quote(contest['id'])}"

    def submit(self, paths: Sequence[Path], problem: str | None, language: str | None) -> Sent:
        """Sends these files as one program. The first names the problem and the language."""
        files = _files_at(paths)
        chosen_problem = self._problem(problem, paths[0])
        chosen_language = self._language(language, list(files))
        body = {
            "problem_id": chosen_problem["id"],
            "language_id": chosen_language["id"],
            "entry_point": paths[0].name if len(paths) > 1 else None,
            "files": [{"data": base64.b64encode(zip_of(files.items())).decode()}],
        }
        number = self._ask(f"{self._contest}/submissions", body)["id"]
        page = f"{self._root}/submissions/{number}"
        return Sent(number, chosen_problem["label"], chosen_language["name"], page)

    def wait_for_feedback(self, sent: Sent) -> dict[str, Any]:
        """Returns the fields of the feedback, once there is a verdict."""
        pause_s = _FIRST_PAUSE_S
        last_answer = time.monotonic()
        while True:
            time.sleep(pause_s)
            pause_s = min(1.5 * pause_s, _LONGEST_PAUSE_S)
            try:
                fields: dict[str, Any] = self._ask(
                    f"{self._contest}/submissions/{sent.id}/feedback"
                )
            except JudgeError:
                if time.monotonic() > last_answer + _PATIENCE_S:
                    raise
                continue
            if fields["verdict"]:
                return fields
            last_answer = time.monotonic()

    def _problem(self, stated: str | None, first: Path) -> Any:
        problems = self._ask(f"{self._contest}/problems")
        if not problems:
            raise UsageError("the contest has not started")
        wanted = folded(stated or first.stem)
        for key in ("label", "id"):
            for problem in problems:
                if folded(problem[key]) == wanted:
                    return problem
        labels = ", ".join(f"{problem['label']} ({problem['id']})" for problem in problems)
        trouble = f"there is no problem '{stated}'" if stated else f"{first.name} names no problem"
        raise UsageError(trouble, f"Give --problem, with one of {labels}.")

    def _language(self, stated: str | None, file_names: list[str]) -> Any:
        languages = self._ask(f"{self._contest}/languages")
        if stated:
            for language in languages:
                if folded(stated) in (language["id"], folded(language["name"])):
                    return language
        extensions = [stated] if stated else [name.rpartition(".")[2] for name in file_names]
        extensions = ["py" if each == "ipynb" else each for each in extensions]
        for extension in (*extensions, *map(str.lower, extensions)):
            for language in languages:
                if extension in language["extensions"]:
                    return language
        choices = suggest(stated or "", [language["id"] for language in languages])
        raise UsageError("the contest has no such language", f"Give --language. {choices}")

    def _ask(self, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(f"{self._root}/api/{path}", data, headers)
        request.add_unredirected_header("Authorization", self._authorization)
        try:
            with urllib.request.urlopen(request, timeout=_TIMEOUT_S) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            raise _error_of(error) from None
        except (OSError, http.client.HTTPException) as error:
            raise JudgeError(f"cannot reach {self._root}: {error}") from None
        except ValueError:
            raise UsageError(f"{self._root} is not a contest's server", "Check --server.") from None


def _error_of(error: urllib.error.HTTPError) -> UsageError | JudgeError:
    try:
        message = str(json.load(error)["message"])
    except (OSError, ValueError, KeyError, TypeError):
        message = str(error)
    if error.code >= http.client.INTERNAL_SERVER_ERROR:
        return JudgeError(f"the server failed: {message}")
    fix = "Check your entry in ~/.netrc." if error.code == http.client.UNAUTHORIZED else ""
    return UsageError(f"the server refused: {message}", fix)


def _authorization_for(host: str) -> str:
    """Returns the header for the host's entry in ~/.netrc, or in the file that NETRC names."""
    path = Path(os.environ.get("NETRC") or Path.home() / ".netrc")
    fix = f"Add the line: machine {host} login USERNAME password PASSWORD"
    try:
        entry = netrc.netrc(path).authenticators(host)
    except FileNotFoundError:
        entry = None
    except netrc.NetrcParseError as error:  # whose message could quote a password
        raise UsageError("cannot be read", fix, path, error.lineno) from None
    if entry is None:
        raise UsageError(f"has no password for {host}", fix, path)
    username, _, password = entry
    return "Basic " + base64.b64encode(f"{username}:{password}".encode()).decode()


def _files_at(paths: Sequence[Path]) -> dict[str, bytes]:
    files = {}
    for path in paths:
        named = {name: path / name for name in walk(path)} if path.is_dir() else {path.name: path}
        for name, file in named.items():
            if name in files:
                raise UsageError(f"two files are named {name}", "Submit their folder instead.")
            files[name] = read_file(file)
    return files

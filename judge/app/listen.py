"""Saves the problems that Competitive Companion sends, and starts a source file for each."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.app.session import Session
from judge.exchange.companion.listener import Arrivals, RefusedRequest, listening
from judge.exchange.companion.reader import SentProblem, save
from judge.files import locked, staging, write_file
from judge.model.errors import UsageError
from judge.model.events import Listener, Notice
from judge.workspace.text import read_file


class Template(NamedTuple):
    """What a new source file starts as."""

    extension: str
    content: bytes


class Received(NamedTuple):
    """A problem that has arrived, and is now in the workspace."""

    id: str
    is_new: bool
    sent: SentProblem
    source: Path | None
    """The file in which to solve it, if there is a template."""


def find_template(session: Session, path: Path | None, language: str | None) -> Template | None:
    """Returns this template, or that of this language, or else the first that the settings name."""
    languages = session.languages()
    if path:
        extensions = languages.detect(path, language).extensions
        extension = path.suffix if path.suffix in extensions else _usual_extension(extensions)
        return Template(extension, read_file(path))
    if language:
        named = languages.named(language)
        content = read_file(named.template) if named.template else b""
        return Template(_usual_extension(named.extensions), content)
    for candidate in languages.by_id.values():
        if candidate.template:
            return Template(_usual_extension(candidate.extensions), read_file(candidate.template))
    return None


def _usual_extension(extensions: Sequence[str]) -> str:
    return extensions[0] if extensions else ".py"  # PyPy has no extension of its own


@contextlib.contextmanager
def listen(
    session: Session, port: int, template: Template | None, on_event: Listener
) -> Iterator[tuple[int, Iterator[Received]]]:
    """Yields the port, and an endless iterator that saves each problem as it arrives."""
    with listening(port) as (bound_port, arrivals):
        yield bound_port, _save_arrivals(session, arrivals, template, on_event)


def _save_arrivals(
    session: Session, arrivals: Arrivals, template: Template | None, on_event: Listener
) -> Iterator[Received]:
    """Saves and yields each problem. A failure is only a warning, so that listening goes on."""
    while True:
        arrival = arrivals.get()
        if isinstance(arrival, RefusedRequest):
            on_event(Notice.warning(f"refused a request: {arrival.reason}"))
            continue
        try:
            yield _receive(session, arrival, template)
        except (UsageError, OSError) as error:
            reason = error.problem if isinstance(error, UsageError) else error
            on_event(Notice.warning(f"could not save {arrival.title}: {reason}"))


def _receive(session: Session, sent: SentProblem, template: Template | None) -> Received:
    problem_id, is_new = save(sent, session.root or session.folder, session.settings())
    source = _start_source(session.folder, problem_id, template) if template else None
    return Received(problem_id, is_new, sent, source)


def _start_source(folder: Path, problem_id: str, template: Template) -> Path:
    """Writes the template under the problem's name, unless there is such a file."""
    name = problem_id + template.extension
    with contextlib.suppress(FileExistsError), staging(folder) as staged, locked(folder):
        write_file(staged.path / name, template.content)
        staged.publish()
    return folder / name

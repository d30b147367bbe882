"""Receives problems from the Competitive Companion browser extension."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple

from judge.app.session import Session
from judge.exchange.companion import listener as companion
from judge.files import locked, staging, write_file
from judge.model.errors import UsageError
from judge.model.events import Listener, Notice
from judge.workspace.text import read_file


class Template(NamedTuple):
    extension: str
    content: bytes


class Received(NamedTuple):
    id: str
    is_new: bool
    sent: companion.Sent
    source: Path | None
    """The file in which to solve it, if there is a template."""


def find_template(session: Session, path: Path | None, language: str | None) -> Template | None:
    """Returns this template, or that of this language, or else the first that the settings name."""
    languages = session.languages()
    if path:
        extensions = languages.detect(path, language).extensions
        return Template(
            path.suffix if path.suffix in extensions else (*extensions, ".py")[0], read_file(path)
        )
    stated = (each for each in languages.by_id.values() if each.template)
    chosen = languages.named(language) if language else next(stated, None)
    if chosen is None:
        return None
    return Template(
        (*chosen.extensions, ".py")[0], read_file(chosen.template) if chosen.template else b""
    )


@contextlib.contextmanager
def listen(
    session: Session, port: int, template: Template | None, on_event: Listener
) -> Iterator[tuple[int, Iterator[Received]]]:
    """Yields the port, and an endless iterator that saves each problem as it arrives."""
    root = session.root or session.folder

    def saved(arrivals: SimpleQueue[companion.Sent | str]) -> Iterator[Received]:
        for sent in iter(arrivals.get, None):
            if isinstance(sent, str):
                on_event(Notice.warning(sent))
                continue
            try:
                problem_id, is_new = companion.save(sent, root, session.settings())
                source = template and _start_source(session.folder, problem_id, template)
                yield Received(problem_id, is_new, sent, source)
            except (UsageError, OSError) as error:
                reason = error.problem if isinstance(error, UsageError) else error
                on_event(Notice.warning(f"could not save {sent.spec['title']}: {reason}"))

    with companion.listening(port) as (port, arrivals):
        yield port, saved(arrivals)


def _start_source(folder: Path, problem_id: str, template: Template) -> Path:
    """Writes the template under the problem's name, unless there is such a file."""
    name = problem_id + template.extension
    with contextlib.suppress(FileExistsError), staging(folder) as staged, locked(folder):
        write_file(staged.path / name, template.content)
        staged.publish()
    return folder / name

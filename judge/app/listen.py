"""Receives problems from the Competitive Companion browser extension."""

import contextlib
from collections.abc import Iterator
from queue import SimpleQueue
from typing import NamedTuple

from judge.app.session import Session
from judge.exchange import companion
from judge.model.errors import UsageError
from judge.model.events import Listener, Notice


class Received(NamedTuple):
    id: str
    is_new: bool
    sent: companion.Sent


@contextlib.contextmanager
def listen(
    session: Session, port: int, on_event: Listener
) -> Iterator[tuple[int, Iterator[Received]]]:
    """Yields the port, and an endless iterator that saves each problem as it arrives."""

    def saved(arrivals: SimpleQueue[companion.Sent | str]) -> Iterator[Received]:
        for sent in iter(arrivals.get, None):
            if isinstance(sent, str):
                on_event(Notice.warning(sent))
                continue
            try:
                root = session.root or session.folder
                yield Received(*companion.save(sent, root, session.languages()), sent)
            except (UsageError, OSError) as error:
                reason = error.problem if isinstance(error, UsageError) else error
                on_event(Notice.warning(f"could not save {sent.spec['title']}: {reason}"))

    with companion.listening(port) as (port, arrivals):
        yield port, saved(arrivals)

"""Runs the command on a real terminal."""

import contextlib
import os
import pty
import select


class Terminal:
    def __init__(self, descriptor):
        self.descriptor = descriptor
        self.shown = ""

    def type(self, keys):
        os.write(self.descriptor, keys)

    def read_until(self, words=None):
        """Without `words`, until the command ends."""
        with contextlib.suppress(OSError):  # the end of a terminal's output is an error
            while words is None or words not in self.shown:
                assert select.select([self.descriptor], [], [], 60)[0], self.shown
                self.shown += os.read(self.descriptor, 4096).decode(errors="replace")
        assert words is None or words in self.shown, self.shown
        return self.shown


@contextlib.contextmanager
def terminal(ws, *words):
    ours, theirs = pty.openpty()
    with open(ours, "rb"), ws.start(*words, stdin=theirs, stdout=theirs, stderr=theirs):
        os.close(theirs)
        yield Terminal(ours)


def on_terminal(ws, *words, typed=b""):
    with terminal(ws, *words) as screen:
        screen.type(typed)
        return screen.read_until()

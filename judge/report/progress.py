"""A line of live progress, shown once work has gone on for a moment."""

import threading
import time
from typing import TextIO

from judge.model.events import Advanced, Event, Notice, Stage, TestJudged
from judge.report.style import Style, fit, harmless_lines

_FIRST_DRAW_S = 0.5
_REDRAW_S = 0.1
_LOG_INTERVAL_S = 15.0
_ESTIMATE_AFTER_S = 2
"""How long a stage must have run before the time that it has left is estimated."""
_BAR_WIDTH = 20
_ERASE_TO_END_OF_LINE = "\x1b[K"


class Progress:
    """A listener that prints notices, and shows how far the current stage has come.

    On a terminal it redraws one line. Elsewhere, as in a CI log, it adds a line now and then. The
    drawing is done by a thread of its own, which starts with the first stage.
    """

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._is_terminal = stream.isatty()
        self._lock = threading.RLock()
        self._stage = Stage("")
        self._stage_started = time.monotonic()
        self._steps_done = 0
        self._is_line_on_screen = False
        self._closed = threading.Event()
        self._drawing_thread: threading.Thread | None = None

    def __call__(self, event: Event) -> None:
        with self._lock:
            if isinstance(event, Stage):
                self._begin(event)
            elif isinstance(event, Notice):
                self.write(harmless_lines(f"judge: {event.text}"), self._stream)
            elif isinstance(event, Advanced):
                self._steps_done += event.steps
            elif isinstance(event, TestJudged) and self._stage.counts_tests:
                self._steps_done += 1

    def write(self, text: str, stream: TextIO) -> None:
        """Prints a line without tangling it with the progress line."""
        with self._lock:
            self._erase()
            stream.write(text + "\n")
            stream.flush()

    def close(self) -> None:
        """Stops drawing, and erases the progress line."""
        with self._lock:
            self._closed.set()
            self._erase()

    def _begin(self, stage: Stage) -> None:
        self._stage = stage
        self._stage_started = time.monotonic()
        self._steps_done = 0
        if self._drawing_thread is None:
            self._drawing_thread = threading.Thread(target=self._draw_until_closed, daemon=True)
            self._drawing_thread.start()

    def _draw_until_closed(self) -> None:
        pause = _FIRST_DRAW_S if self._is_terminal else _LOG_INTERVAL_S
        while not self._closed.wait(pause):
            with self._lock:
                if not self._stage.title or self._closed.is_set():
                    continue
                self._draw()
            if self._is_terminal:
                pause = _REDRAW_S

    def _draw(self) -> None:
        line = fit(self._line(), Style.of(self._stream).columns - 1)
        if self._is_terminal:
            self._stream.write(f"\r{line}{_ERASE_TO_END_OF_LINE}")
            self._is_line_on_screen = True
        else:
            self._stream.write(f"{line}\n")
        self._stream.flush()

    def _erase(self) -> None:
        if self._is_line_on_screen:
            self._stream.write(f"\r{_ERASE_TO_END_OF_LINE}")
            self._stream.flush()
            self._is_line_on_screen = False

    def _line(self) -> str:
        """Returns a bar if the stage's length is known, and otherwise a count and the time."""
        title = self._stage.title
        elapsed_s = time.monotonic() - self._stage_started
        if self._stage.steps:
            return f"{_bar(self._steps_done, self._stage.steps, elapsed_s)}  {title}"
        if self._steps_done:
            return f"{title} {self._steps_done:,} {_clock(elapsed_s)}"
        return f"{title} {_clock(elapsed_s)}"


def _bar(done: int, steps: int, elapsed_s: float) -> str:
    """Returns, for example, `[#####---------------] 50/200, 0:09 left`."""
    done = min(done, steps)
    filled = "#" * (_BAR_WIDTH * done // steps)
    text = f"[{filled.ljust(_BAR_WIDTH, '-')}] {done:,}/{steps:,}"
    if done and elapsed_s > _ESTIMATE_AFTER_S:
        remaining_s = elapsed_s * (steps - done) / done
        text += f", {_clock(remaining_s)} left"
    return text


def _clock(duration_s: float) -> str:
    minutes, seconds = divmod(round(duration_s), 60)
    return f"{minutes}:{seconds:02}"

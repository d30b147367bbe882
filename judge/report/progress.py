"""A line of live progress, shown once work has gone on for a moment."""

import threading
import time
from typing import TextIO

from judge.model.events import Advanced, Event, Notice, Stage, TestJudged
from judge.report.style import Style, fit, harmless_lines

_QUIET_S = 0.5
_REDRAW_S = 0.1
_LOG_EVERY_S = 15.0
_BAR = 20


def _clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}"


class Progress:
    """A listener. On a terminal it redraws one line; elsewhere it logs a line now and then."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._live = stream.isatty()
        self._lock = threading.RLock()
        self._stage = Stage("")
        self._done = 0
        self._started = time.monotonic()
        self._drawn = False
        self._closed = threading.Event()
        self._ticker: threading.Thread | None = None

    def __call__(self, event: Event) -> None:
        with self._lock:
            if isinstance(event, Stage):
                self._stage, self._done, self._started = event, 0, time.monotonic()
                if self._ticker is None:
                    self._ticker = threading.Thread(target=self._tick, daemon=True)
                    self._ticker.start()
            elif isinstance(event, Notice):
                self.write(harmless_lines(f"judge: {event.text}"), self._stream)
            elif isinstance(event, Advanced):
                self._done += event.steps
            elif isinstance(event, TestJudged) and self._stage.counts_tests:
                self._done += 1

    def write(self, text: str, stream: TextIO) -> None:
        """Prints a line without tangling it with the progress line."""
        with self._lock:
            self._erase()
            stream.write(text + "\n")
            stream.flush()

    def _erase(self) -> None:
        if self._drawn:
            self._stream.write("\r\x1b[K")
            self._stream.flush()
            self._drawn = False

    def _line(self) -> str:
        steps = self._stage.steps
        elapsed = time.monotonic() - self._started
        if not steps:
            return (
                f"{self._stage.title} {f'{self._done:,} ' if self._done else ''}{_clock(elapsed)}"
            )
        done = min(self._done, steps)
        bar = "#" * (_BAR * done // steps)
        left = f", {_clock(elapsed * (steps - done) / done)} left" if done and elapsed > 2 else ""
        return f"[{bar:-<{_BAR}}] {done:,}/{steps:,}{left}  {self._stage.title}"

    def _tick(self) -> None:
        pause = _QUIET_S if self._live else _LOG_EVERY_S
        while not self._closed.wait(pause):
            with self._lock:
                if not self._stage.title or self._closed.is_set():
                    continue
                line = fit(self._line(), Style.of(self._stream).columns - 1)
                self._stream.write(f"\r{line}\x1b[K" if self._live else f"{line}\n")
                self._stream.flush()
                self._drawn = self._live
            pause = _REDRAW_S if self._live else _LOG_EVERY_S

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            self._erase()

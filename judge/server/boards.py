"""The scoreboard, drawn once for all who watch it, and the updates that open pages are sent."""

import json
import threading
import time
from collections.abc import Mapping
from typing import NamedTuple

from markupsafe import Markup

from judge.contest.contest import Contest, now
from judge.contest.standings import Standing, standings_of
from judge.digests import digest_of
from judge.server.templating import template

_FRESH_FOR_S = 1.0


class Board(NamedTuple):
    """The standings at one moment, as one audience sees them."""

    rows: list[Standing]
    cells: Mapping[str, Markup]
    """For each team, the HTML of its row apart from the rank, which changes far more often."""
    stamp: str
    """A digest of all that the board shows."""


class Boards:
    """The public's board and the jury's."""

    def __init__(self, contest: Contest) -> None:
        self._public = LiveBoard(contest, sees_frozen=False)
        self._jury = LiveBoard(contest, sees_frozen=True)

    def of(self, *, is_jury: bool) -> "LiveBoard":
        return self._jury if is_jury else self._public


class LiveBoard:
    """The latest board of one audience. Only the rows that have changed are drawn again."""

    def __init__(self, contest: Contest, *, sees_frozen: bool) -> None:
        self._contest = contest
        self._sees_frozen = sees_frozen
        self._lock = threading.Lock()
        self._board = Board([], {}, "")
        self._drawn_for: object = None
        self._recent = self._board
        self._recent_since = -_FRESH_FOR_S
        self._updates: dict[str, str] = {}
        """By the stamp of an earlier board, the update that leads from it to the recent one."""

    def current(self) -> Board:
        with self._lock:
            contest = self._contest
            state = (contest.version, contest.timetable.is_frozen(now()))
            if state != self._drawn_for:
                self._board = self._draw()
                self._drawn_for = state
            return self._board

    def update_after(self, shown: Board) -> tuple[Board, str]:
        """Returns a board that is at most a second old, and the JSON that leads to it from `shown`.

        All open pages so get the same few updates. Call this on the event loop alone.
        """
        if time.monotonic() > self._recent_since + _FRESH_FOR_S:
            self._recent, self._recent_since = self.current(), time.monotonic()
            self._updates = {}
        if shown.stamp not in self._updates:
            self._updates[shown.stamp] = _update(shown, self._recent)
        return self._recent, self._updates[shown.stamp]

    def _draw(self) -> Board:
        rows = standings_of(self._contest, sees_frozen=self._sees_frozen)
        earlier = {row.team: row for row in self._board.rows}
        cells = {}
        for row in rows:
            old = earlier.get(row.team)
            if old and old._replace(rank=row.rank) == row:
                cells[row.team] = self._board.cells[row.team]
            else:
                is_scored = self._contest.settings.is_scored
                cells[row.team] = Markup(template("row.html").render(row=row, is_scored=is_scored))
        shown = "".join(f"{row.rank} {row.team} {cells[row.team]}" for row in rows)
        return Board(rows, cells, digest_of(shown.encode()))


def _update(old: Board, new: Board) -> str:
    """Returns what `updateScoreboard` in pages.js reads."""
    changed = {team: cells for team, cells in new.cells.items() if old.cells.get(team) != cells}
    order = [(row.team, row.rank) for row in new.rows]
    return json.dumps({"stamp": new.stamp, "order": order, "cells": changed}, separators=(",", ":"))

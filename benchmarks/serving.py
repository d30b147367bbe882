"""A contest under load: 300 teams with open scoreboards send 3,000 submissions in ten minutes.

Each team behaves as a browser does. It keeps the scoreboard's event stream open, posts the form,
and loads a page again whenever that page's stream reports a change. The teams run in this process,
on the same two cores as the server. SERVING_SECONDS makes the contest shorter.
"""

import asyncio
import contextlib
import os
import random
import re
import statistics
import time
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from benchmarks.bench import SUM, Bench, show
from benchmarks.web import Connection, memory_mib

TEAMS = 300
PROBLEMS = 5
TESTS = 10
SUBMISSIONS_PER_SECOND = 5
SECONDS = int(os.environ.get("SERVING_SECONDS", "600"))


class Program(NamedTuple):
    language: str
    source: str
    verdict: str
    share: float


CPP = "#include <iostream>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b; }\n//"
PROGRAMS = (
    Program("python", SUM + "#", "AC", 0.5),
    Program("python", "print(-1)\n#", "WA", 0.4),
    Program("cpp", CPP, "AC", 0.1),
)


@dataclass
class Tally:
    """What the teams have seen."""

    page_s: list[float] = field(default_factory=list)
    verdict_s: dict[str, list[float]] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)


class Team:
    """One team's browser."""

    def __init__(self, name: str, port: int, tally: Tally) -> None:
        self._name = name
        self._port = port
        self._tally = tally
        self._cookie = ""
        self._token = ""

    async def log_in(self) -> None:
        self._token = attribute(await self._ask("/login"), 'name="token" value')
        await self._ask("/login", username=self._name, password="secret")
        self._token = attribute(await self._ask("/"), 'name="token" value')

    async def watch_scoreboard(self) -> None:
        page = await self._load("/scoreboard")
        board = attribute(page, 'id="scoreboard" data-stamp')
        async for event in self._events(stamp=attribute(page, "body data-stamp"), board=board):
            if event == "changed":
                await self._load("/scoreboard")
            else:
                self._tally.counts["scoreboard updates"] += 1

    async def submit(self, problem: str, program: Program, number: int) -> None:
        await self._load(f"/problems/{problem}")
        sent = time.perf_counter()
        source = f"{program.source} {number}\n"  # so that no build is found in the cache
        path = await self._load(
            "/submit", problem=problem, language=program.language, source=source
        )
        self._tally.counts["acknowledged"] += 1
        verdict = await self._wait_for_verdict(path)
        self._tally.verdict_s.setdefault(program.language, []).append(time.perf_counter() - sent)
        self._tally.counts["right verdicts"] += verdict == program.verdict

    async def _wait_for_verdict(self, path: str) -> str:
        page = await self._load(path)
        events = self._events(stamp=attribute(page, "body data-stamp"))
        async with contextlib.aclosing(events):
            while (verdict := verdict_on(page)) == "pending":
                await anext(events)
                page = await self._load(path)
        return verdict

    async def _events(self, **query: str) -> AsyncIterator[str]:
        async with Connection(self._port) as connection:
            path = f"/events?{urlencode(query)}"
            async for chunk in connection.stream(path, {"Cookie": self._cookie}):
                if chunk.startswith(b"event: "):
                    yield chunk.split(maxsplit=2)[1].decode()

    async def _load(self, path: str, **form: str) -> str:
        started = time.perf_counter()
        page = await self._ask(path, **form)
        self._tally.page_s.append(time.perf_counter() - started)
        return page

    async def _ask(self, path: str, **form: str) -> str:
        """Returns a page, or the address to which the server sends the browser."""
        headers = {"Cookie": self._cookie, "Content-Type": "application/x-www-form-urlencoded"}
        body = urlencode({"token": self._token, **form}).encode() if form else None
        async with Connection(self._port) as connection:
            reply = await connection.request(path, headers, body)
        assert reply.status < 400, (path, reply.status)
        self._cookie = reply.headers.get("set-cookie", self._cookie).split(";")[0]
        return reply.headers.get("location") or reply.body.decode()


def attribute(page: str, name: str) -> str:
    found = re.search(f'{name}="([^"]*)"', page)
    assert found, name
    return found[1]


def verdict_on(page: str) -> str:
    return attribute(page.partition('id="verdict"')[2], "span class").split()[-1]


async def play(port: int, tally: Tally) -> None:
    teams = [Team(f"team{number}", port, tally) for number in range(TEAMS)]
    watchers = []
    for team in teams:
        await team.log_in()
        watchers.append(asyncio.create_task(team.watch_scoreboard()))

    chance = random.Random(1)
    count = SECONDS * SUBMISSIONS_PER_SECOND
    moments = sorted(chance.uniform(0, SECONDS) for _ in range(count))
    started = time.perf_counter()
    submissions = []
    for number, moment in enumerate(moments):
        await asyncio.sleep(started + moment - time.perf_counter())
        [program] = chance.choices(PROGRAMS, [each.share for each in PROGRAMS])
        sending = chance.choice(teams).submit(f"p{chance.randrange(PROBLEMS)}", program, number)
        submissions.append(asyncio.create_task(sending))
    await asyncio.gather(*submissions)
    tally.counts["scoreboards still open"] = sum(not watcher.done() for watcher in watchers)


def write_contest(bench: Bench) -> Path:
    for number in range(PROBLEMS):
        bench.write(f"problems/p{number}/problem.yaml", "")
        bench.write(f"problems/p{number}/statement.md", "# Sum\n\nPrint $a + b$.\n")
        bench.sums(f"testcases/p{number}", TESTS)
    rows = "".join(f"team{number},secret\n" for number in range(TEAMS))
    bench.write("teams.csv", "username,password\n" + rows)
    start = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    settings = f"start_time: {start}\nduration: 5h\nteams: teams.csv\nsubmissions_per_minute: 60\n"
    return bench.write("contest.yaml", settings + "languages: [python, cpp]\n")


def percentile_row(what: str, seconds: list[float]) -> list[str]:
    figures = (statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1], max(seconds))
    return [what, f"{len(seconds):,}", *(f"{1000 * each:,.0f} ms" for each in figures)]


def main(bench: Bench) -> None:
    tally = Tally()
    with bench.serving(write_contest(bench)) as server:
        asyncio.run(play(server.port, tally))
        peak_mib = memory_mib(server.pid, "VmHWM")
    verdict_s = [each for times in tally.verdict_s.values() for each in times]
    rows = [percentile_row("pages", tally.page_s), percentile_row("verdicts", verdict_s)]
    rows += [percentile_row(f"  in {name}", times) for name, times in tally.verdict_s.items()]
    show(["what", "count", "median", "95%", "slowest"], rows)
    show(["what", "count"], [*tally.counts.items(), ("the server's peak, MiB", f"{peak_mib:.0f}")])

"""`--watch`: judges again on each save."""

import argparse
import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path

import watchfiles

from judge.cli import judging
from judge.cli.context import Context
from judge.engine.engine import Job
from judge.model.errors import JudgeError, UsageError
from judge.model.events import Event, Listener, Notice, TestJudged
from judge.model.names import is_clutter
from judge.report.style import harmless
from judge.report.terminal import painted

_ANNOUNCED = 3


def _places(context: Context, jobs: list[Job]) -> dict[Path, bool]:
    """The folders to watch, and for each whether its subfolders matter too."""
    places = dict.fromkeys([context.root or context.here], False)
    for job in jobs:
        # The folder and not the file, which editors replace; headers lie there too.
        places.setdefault(job.solution.path.absolute().parent, False)
        deep = (job.solution.path, *job.problem.private, *context.languages.includes)
        places |= {path.absolute(): True for path in deep if path.is_dir()}
    return places


def _snapshot(places: dict[Path, bool], jobs: list[Job], reports: set[Path]) -> dict[Path, object]:
    paths = [job.solution.path for job in jobs if not job.solution.path.is_dir()]
    for place, deep in places.items():
        for folder, subfolders, names in os.walk(place):
            kept = [name for name in subfolders if not is_clutter(name) and name != "generated"]
            subfolders[:] = kept if deep else []
            files = (Path(folder, name) for name in names if not is_clutter(name))
            paths += (
                path for path in files if path.suffix != ".log" and (deep or _could_matter(path))
            )
    states: dict[Path, object] = {}
    for path in set(paths) - reports:
        with contextlib.suppress(OSError):
            states[path] = path.stat().st_mtime_ns, path.stat().st_size
    return states


def _could_matter(path: Path) -> bool:
    """A log or a report beside the source must not set off a round, which would change it again."""
    return path.suffix not in ("", ".txt", ".out", ".json", ".xml", ".html", ".md")


def _stirrings(places: dict[Path, bool]) -> Iterator[object]:
    """Yields when something may have changed, and once a second in any case."""
    existing = [place for place in places if place.exists()]
    return watchfiles.watch(
        *existing, recursive=False, step=30, rust_timeout=1000, yield_on_timeout=True
    )


def _announcer(context: Context, jobs: list[Job]) -> Listener:
    """Tells at once how the tests that failed last time have done."""
    awaited = {(job.solution.name, name) for job in jobs for name in job.first[:_ANNOUNCED]}

    def listen(event: Event) -> None:
        context.progress(event)
        if isinstance(event, TestJudged) and (event.solution, event.result.name) in awaited:
            verdict = painted(event.result.verdict, context.style)
            context.say(f"failed before, now {verdict}: {harmless(event.result.name)}")

    return listen


def keep_judging(
    args: argparse.Namespace, plan: judging.Plan, show: judging.Show, strict: bool
) -> int:
    """Ends only with Ctrl-C. After the first round, a bad spec is reported and waited out."""
    reports = {path.absolute() for path in (args.junit, args.html) if path}
    failing: dict[tuple[str, str], list[str]] = {}
    context = Context(args)
    jobs = plan(context)
    while True:
        places = _places(context, jobs)
        watched = jobs
        before = _snapshot(places, watched, reports)
        try:
            context = Context(args)
            jobs = [
                job._replace(first=failing.get((job.problem.id, job.solution.name), ()))
                for job in plan(context)
            ]
            results = judging.one_round(context, jobs, show, strict, _announcer(context, jobs))
            for result in results:
                if result.tests:
                    names = [test.name for test in result.tests if test.verdict.failed]
                    failing[result.problem, result.solution] = [] if result.ok else names
        except (UsageError, JudgeError) as error:
            context.progress(Notice(str(error)))
        context.progress(Notice("watching for changes; Ctrl-C stops"))
        for _ in _stirrings(places):
            if _snapshot(places, watched, reports) != before:
                break
        context.say("", context.style.paint(time.strftime("── %H:%M:%S ──"), "dim"))

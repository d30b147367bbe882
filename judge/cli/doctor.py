"""`judge doctor`"""

import argparse
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.engine.engine import Engine, Job
from judge.languages.language import Language
from judge.languages.toolchain import version_of
from judge.model.errors import ToolchainMissingError
from judge.model.events import Stage
from judge.model.problem import Limits, Problem, Solution, TestCase
from judge.model.verdict import Verdict
from judge.report import json_report
from judge.report.style import fit, table
from judge.sandbox.protections import MEANINGS

_COLOURS = {"ok": "green", "broken": "red", "missing": "dim", "untested": "yellow"}


class Health(NamedTuple):
    language: str
    status: str
    version: str = ""
    message: str = ""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_shared(parser, "--json", *arguments.ENGINE)


def _examine(engine: Engine, language: Language) -> Health:
    try:
        version = version_of(language, engine.builds.builder.toolchain(language))
    except ToolchainMissingError as error:
        return Health(
            language.id, "missing", message=f"{error.problem}; {language.install}".strip("; ")
        )
    if not language.hello:
        return Health(language.id, "untested", version, "give it a 'hello' program in judge.yaml")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hello" + next(iter(language.extensions), ""))
        path.write_text(language.hello, encoding="utf-8")
        tests = (TestCase("hello", b"", b"ok\n"),)
        problem = Problem("doctor", Path(folder), limits=Limits(time_s=10), tests=tests)
        result = engine.judge(Job(problem, Solution(path.name, path, language.id)))
    if result.verdict is Verdict.AC:
        return Health(language.id, "ok", version)
    test = result.first_failure
    said = f"{test.message}\n{test.evidence.stderr if test.evidence else ''}" if test else ""
    return Health(language.id, "broken", version, f"{result.verdict}: {said or result.message}")


def main(args: argparse.Namespace) -> int:
    context = Context(args)
    style = context.style
    with context.engine() as engine:
        context.progress(Stage("trying each toolchain"))
        known = [each for each in context.languages.by_id.values() if each.kind != "scripts"]
        healths = list(engine.pool.map(partial(_examine, engine), known))
        protections = engine.sandbox.protections
    broken = [health for health in healths if health.status == "broken"]
    mechanisms = {"landlock": protections.landlock, "seccomp": bool(protections.filter)}
    fields = {"ok": not broken, "protections": protections.in_force, "mechanisms": mechanisms}
    languages = [health._asdict() for health in healths]
    context.say_json(json_report.document({**fields, "languages": languages}))

    rows = [
        [
            fit(health.language, 14),
            style.paint(health.status, _COLOURS[health.status]),
            fit(health.version or health.message, style.columns - 26),
        ]
        for health in healths
    ]
    context.say(table(["language", "status", "version"], rows), "")
    for health in broken:
        context.say(style.wrap(f"{health.language}: {health.message.strip()}"), "")
    rows = [
        [name, style.paint(*(("on", "green") if held else ("off", "red"))), MEANINGS[name]]
        for name, held in protections.in_force.items()
    ]
    landlock = f"ABI {protections.landlock}" if protections.landlock else "off"
    seccomp = "on" if protections.filter else "off"
    context.say(table(["protection", "status", "meaning"], rows), "")
    context.say(f"Landlock: {landlock}. seccomp: {seccomp}.")
    return exits.UNEXPECTED if broken else exits.OK

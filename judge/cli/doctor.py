"""`judge doctor`"""

import argparse

from judge.app.doctor import doctor
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.report import json_report
from judge.report.style import fit, table

_COLOURS = {"ok": "green", "broken": "red", "missing": "dim", "untested": "yellow"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_shared(parser, "--json", *arguments.ENGINE)


def main(context: Context) -> int:
    style = context.style
    healths = doctor(context.session, context.options, context.progress)
    protections = context.session.protections
    broken = [health for health in healths if health.status == "broken"]
    mechanisms = protections.mechanisms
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
        [
            name,
            style.paint(*(("on", "green") if held else ("off", "red"))),
            protections.meaning(name),
        ]
        for name, held in protections.in_force.items()
    ]
    landlock = f"ABI {mechanisms['landlock']}" if mechanisms["landlock"] else "off"
    seccomp = "on" if mechanisms["seccomp"] else "off"
    context.say(table(["protection", "status", "meaning"], rows), "")
    context.say(f"Landlock: {landlock}. seccomp: {seccomp}.")
    return exits.UNEXPECTED if broken else exits.OK

"""`judge doctor`: shows which languages work on this machine, and what the sandbox enforces."""

import argparse

from judge.app.doctor import Health, ToolchainStatus, doctor
from judge.cli import arguments, exits
from judge.cli.context import Context
from judge.report import json_report
from judge.report.style import Style, fit, table

EXAMPLES = (("judge doctor", "run a small program in each language, and list the protections"),)

_COLOURS = {
    ToolchainStatus.OK: "green",
    ToolchainStatus.BROKEN: "red",
    ToolchainStatus.MISSING: "dim",
    ToolchainStatus.UNTESTED: "yellow",
}
_LANGUAGE_WIDTH = 14
_WIDTH_BEFORE_VERSION = 26
"""The columns that the language, the status and the gaps after them take at most."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_shared(parser, "--json", *arguments.ENGINE)


def main(context: Context) -> int:
    healths = doctor(context.session, context.options, context.progress)
    broken = [health for health in healths if health.status is ToolchainStatus.BROKEN]
    protections = context.session.protections
    fields = {
        "ok": not broken,
        "protections": protections.in_force,
        "mechanisms": protections.mechanisms,
        "executor": "c" if protections.has_c_executor else "python",
        "languages": [health._asdict() for health in healths],
    }
    context.say_json(json_report.document(fields))

    context.say(_languages_table(healths, context.style), "")
    for health in broken:
        context.say(context.style.wrap(f"{health.language}: {health.message.strip()}"), "")
    _show_protections(context)
    return exits.UNEXPECTED if broken else exits.OK


def _languages_table(healths: list[Health], style: Style) -> str:
    rows = [
        [
            fit(health.language, _LANGUAGE_WIDTH),
            style.paint(health.status.value, _COLOURS[health.status]),
            fit(health.version or health.message, style.columns - _WIDTH_BEFORE_VERSION),
        ]
        for health in healths
    ]
    return table(["language", "status", "version"], rows)


def _show_protections(context: Context) -> None:
    style = context.style
    protections = context.session.protections
    rows = []
    for name, is_in_force in protections.in_force.items():
        status = style.paint("on", "green") if is_in_force else style.paint("off", "red")
        rows.append([name, status, protections.meaning(name)])
    context.say(table(["protection", "status", "meaning"], rows), "")

    mechanisms = protections.mechanisms
    landlock = f"ABI {mechanisms['landlock']}" if mechanisms["landlock"] else "off"
    seccomp = "on" if mechanisms["seccomp"] else "off"
    context.say(f"Landlock: {landlock}. seccomp: {seccomp}.")
    if protections.has_c_executor:
        context.say("Programs are started by the executor in C.")
    else:
        reason = "The one in C needs Linux, a C compiler and a cache folder that is not noexec."
        context.say(style.wrap(f"Programs are started by the slower executor in Python. {reason}"))

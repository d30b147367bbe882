"""The options that several commands share: how they are declared, and what their values mean.

A command passes the ones that it takes to `add_shared`. The functions after that turn the parsed
values into the objects that `judge.app` works with.
"""

import argparse
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar, get_args

from judge.app.overrides import Overrides
from judge.cli.report_files import REPORTS
from judge.model.checking import Mode
from judge.model.errors import UsageError
from judge.model.job import Options
from judge.model.problem import Problem
from judge.model.programs import Protocol
from judge.model.units import MIB, parse_bytes, parse_encoding, parse_number, parse_seconds

T = TypeVar("T")

_MAX_WORKERS = 1024


def typed(parse: Callable[[str], T]) -> Callable[[str], T]:
    """Makes an argparse `type` of a parser, so that the text of its ValueError reaches the user."""

    def convert(text: str) -> T:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(f"cannot read '{text}'. {error}") from None

    return convert


def whole_number(lowest: int, highest: int) -> Callable[[str], int]:
    """Returns an argparse `type` for a whole number in this range, both ends included."""

    def parse(text: str) -> int:
        if not (text.isdecimal() and lowest <= int(text) <= highest):
            raise ValueError(f"Write a whole number from {lowest} to {highest}.")
        return int(text)

    return typed(parse)


def _existing_path(path: str) -> str:
    if not os.path.exists(path):
        raise argparse.ArgumentTypeError(f"there is no file '{path}'")
    return path


def _flag(help_text: str) -> dict[str, Any]:
    """Returns argparse's settings for an option without a value."""
    return {"action": "store_true", "help": help_text}


def _value(metavar: str, help_text: str, convert: Callable[[str], object] = str) -> dict[str, Any]:
    """Returns argparse's settings for an option with one value."""
    return {"metavar": metavar, "type": convert, "help": help_text}


_REPORT_OPTIONS = {
    f"--{name}": _value("FILE", f"also write {report.description}", Path)
    for name, report in REPORTS.items()
}

_SHARED: dict[str, dict[str, Any]] = {
    "--json": _flag("print one JSON document and nothing else"),
    **_REPORT_OPTIONS,
    "-j --jobs": _value(
        "N", "workers (default: as the cores allow)", whole_number(1, _MAX_WORKERS)
    ),
    "--test": {**_value("GLOB", "run only these tests; may be repeated"), "action": "append"},
    "--time-limit": _value("TIME", "such as 2 or 500ms", typed(parse_seconds)),
    "--memory-limit": _value("SIZE", "such as 256 or 1GiB", typed(parse_bytes)),
    "--compare": {"choices": get_args(Mode), "help": "how output is compared"},
    "--ignore-case": _flag("treat A-Z as a-z"),
    "--tolerance": _value("E", "absolute or relative error allowed", typed(parse_number)),
    "--language": _value("NAME", "in place of the one that the extension implies"),
    "--encoding": _value("NAME", "of files that are not UTF-8", typed(parse_encoding)),
    "--all": _flag("run the tests after a TLE too"),
    "--fail-fast": _flag("stop at a solution's first failure"),
    "--watch": _flag("judge again on each save"),
    "--sanitize": _flag("build C and C++ with AddressSanitizer and UBSan"),
    "--debug": _flag("build with -DLOCAL, warnings and sanitizers; show the warnings and stderr"),
    "--checker": _value("FILE", "a program that judges outputs", _existing_path),
    "--interactor": _value("FILE", "a program that talks to the solution", _existing_path),
    "--validator": _value("FILE", "a program that refuses invalid inputs", _existing_path),
    "--protocol": {"choices": get_args(Protocol), "help": "of those programs (default: testlib)"},
    "--io": {"nargs": 2, "metavar": ("IN", "OUT"), "help": "named files; - is the standard stream"},
    "--format": _value("TEXT", "the input format; \\n or ; ends a line"),
    "--cold": _flag("start a new Python interpreter for every test"),
    "--no-sandbox": _flag("run programs with all your rights"),
    "-v --verbose": _flag("show every test, and the details of every failure"),
}
"""argparse's settings for each option, by its spellings, in the order of the help."""

ENGINE = ("--encoding", "-j", "--cold", "--no-sandbox")
"""The options of every command that runs programs on tests."""
OVERRIDES = ("--time-limit", "--memory-limit", "--compare", "--ignore-case", "--tolerance")
"""The options that replace a problem's limits and comparison."""
SPEC = ("--checker", "--interactor", "--validator", "--protocol", "--io", "--format")
"""The options that stand in for other keys of a spec."""
JUDGING = (
    "--json",
    *_REPORT_OPTIONS,
    "--test",
    "--language",
    *OVERRIDES,
    "--all",
    "--fail-fast",
    "--watch",
    "--sanitize",
    "--debug",
    *ENGINE,
    "-v",
)
"""The options that `run` and `submit` have in common."""

_HELPER_ROLES = ("checker", "interactor", "validator")

_FORMAT_LITERAL_OR_LINE_END = re.compile(
    r"""
    (?P<literal>
        "(?:\\.|[^"\\])*"           # a quoted text, such as "a;b"
      | \[(?:\\.|[^\]\\])*\]        # a class of characters, such as [;,]
      | :[ ]*/\S+/(?![^\s,;])       # a regex after a name, as in  s: /a;b/
    )
    | \\n                           # a line end, written as a backslash and an n
    | ;[ ]?                         # a line end, written as a semicolon
    """,
    re.VERBOSE,
)


def add_shared(parser: argparse.ArgumentParser, *names: str) -> None:
    """Adds the shared options that are named by their first spellings, such as `-j`.

    All other shared options get the value None, so that shared code can read every one.
    """
    for key, settings in _SHARED.items():
        spellings = key.split()
        if spellings[0] in names:
            parser.add_argument(*spellings, **settings)
        else:
            parser.set_defaults(**{_attribute_of(spellings[-1]): None})


def _attribute_of(option: str) -> str:
    """Returns the name under which argparse stores an option: `fail_fast` for `--fail-fast`."""
    return option.removeprefix("--").replace("-", "_")


def given_among(args: argparse.Namespace, options: Iterable[str]) -> list[str]:
    """Returns those of the options, named by their first spellings, that the command line has."""
    long_names = {key.split()[0]: key.split()[-1] for key in _SHARED}
    values = {name: getattr(args, _attribute_of(long_names.get(name, name))) for name in options}
    return [name for name, value in values.items() if value is not None and value is not False]


def options_from(args: argparse.Namespace) -> Options:
    """Returns the command line's choices about how programs are built and run."""
    return Options(
        cold=bool(args.cold),
        sanitize=bool(args.sanitize or args.debug),
        debug=bool(args.debug),
        validate=bool(args.validator or args.format),
        run_all=bool(args.all),
        for_pages=bool(args.html),
        fail_fast=bool(args.fail_fast),
        tests=tuple(args.test or ()),
    )


def format_text(args: argparse.Namespace) -> str | None:
    """Returns the value of `--format` with real line ends, or None if it was not given.

    `n: 1..9; s: [a;b]` becomes two lines, since a semicolon inside a literal ends no line.
    """
    if args.format is None:
        return None

    def replacement(match: re.Match[str]) -> str:
        return match["literal"] or "\n"

    return _FORMAT_LITERAL_OR_LINE_END.sub(replacement, args.format)


def spec_changes(args: argparse.Namespace) -> dict[str, object]:
    """Returns the keys of the spec that the command line states, as a spec would write them."""
    changes: dict[str, object] = {}
    for role in _HELPER_ROLES:
        path = getattr(args, role)
        if path:
            protocol = _protocol_for(role, args.protocol)
            changes[role] = {"program": os.path.abspath(path), "protocol": protocol}
    if args.protocol and not changes:
        fix = "Give --checker, --interactor or --validator."
        raise UsageError("--protocol needs a program", fix)
    if args.io:
        input_file, output_file = args.io
        files = {"input": input_file, "output": output_file}
        changes["io"] = {key: name for key, name in files.items() if name != "-"}
    return changes


def _protocol_for(role: str, protocol: str | None) -> str | None:
    """Returns the protocol of one helper program. That of CMS exists only for checkers."""
    if protocol == "cms" and role != "checker":
        return None
    return protocol


def overrides_from(args: argparse.Namespace) -> Overrides:
    """Returns the limits and the comparison that the command line states."""
    return Overrides(
        time_s=args.time_limit,
        memory_bytes=args.memory_limit,
        mode=args.compare,
        ignore_case=bool(args.ignore_case),
        tolerance=args.tolerance,
    )


def overridden(problem: Problem, args: argparse.Namespace) -> Problem:
    """Returns the problem with the command line's limits and comparison."""
    return overrides_from(args).applied_to(problem)


def idle_options(args: argparse.Namespace) -> Iterator[str]:
    """Yields a warning for each option that another option on the command line makes useless."""
    if args.all and args.fail_fast:
        yield "--all does nothing beside --fail-fast, which stops at the first failure"
    if args.protocol == "cms" and (args.interactor or args.validator):
        yield "--protocol cms is only for a checker; the other programs are run as testlib's"


def overrides_as_words(args: argparse.Namespace) -> list[str]:
    """Returns the options that a suggested command must repeat to get the same verdict."""
    words = _limits_and_comparison_as_words(args)
    helpers = [f"--{role}" for role in _HELPER_ROLES]
    for option in ("--language", "--encoding", *helpers, "--protocol", "--format"):
        value = getattr(args, _attribute_of(option))
        if value:
            words += [option, value]
    if args.io:
        words += ["--io", *args.io]
    for flag in ("--ignore-case", "--sanitize", "--debug", "--cold", "--no-sandbox"):
        if getattr(args, _attribute_of(flag)):
            words.append(flag)
    return words


def _limits_and_comparison_as_words(args: argparse.Namespace) -> list[str]:
    words = []
    if args.time_limit:
        words += ["--time-limit", f"{args.time_limit:g}"]
    if args.memory_limit:
        words += ["--memory-limit", f"{args.memory_limit / MIB:g}"]
    if args.compare:
        words += ["--compare", args.compare]
    if args.tolerance is not None:
        words += ["--tolerance", repr(args.tolerance)]
    return words

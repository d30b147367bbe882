"""Options that several commands share."""

import argparse
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, get_args

from judge.app.overrides import Overrides
from judge.model.checking import Mode
from judge.model.errors import UsageError
from judge.model.job import Options
from judge.model.problem import Problem
from judge.model.programs import Protocol
from judge.model.units import parse_bytes, parse_encoding, parse_number, parse_seconds

T = TypeVar("T")


def typed(parse: Callable[[str], T]) -> Callable[[str], T]:
    def convert(text: str) -> T:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(f"cannot read '{text}'. {error}") from None

    return convert


def whole_number(lowest: int, highest: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and lowest <= int(text) <= highest):
            raise ValueError(f"Write a whole number from {lowest} to {highest}.")
        return int(text)

    return typed(parse)


def _flag(text: str) -> dict[str, Any]:
    return {"action": "store_true", "help": text}


def _value(name: str, text: str, convert: Callable[[str], object] = str) -> dict[str, Any]:
    return {"metavar": name, "type": convert, "help": text}


def _program(path: str) -> str:
    if not os.path.exists(path):
        raise argparse.ArgumentTypeError(f"there is no file '{path}'")
    return path


REPORTS = {
    "junit": ("JUnit XML", "judge.report.junit:junit_document"),
    "html": ("a report for the browser", "judge.report.html:results_page"),
}
"""For each option, what it writes, and the function that makes that from the results."""

_SHARED: dict[str, dict[str, Any]] = {
    "--json": _flag("print one JSON document and nothing else"),
    **{
        f"--{name}": _value("FILE", f"also write {what}", Path)
        for name, (what, _) in REPORTS.items()
    },
    "-j --jobs": _value("N", "workers (default: as the cores allow)", whole_number(1, 1024)),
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
    "--checker": _value("FILE", "a program that judges outputs", _program),
    "--interactor": _value("FILE", "a program that talks to the solution", _program),
    "--validator": _value("FILE", "a program that refuses invalid inputs", _program),
    "--protocol": {"choices": get_args(Protocol), "help": "of those programs (default: testlib)"},
    "--io": {"nargs": 2, "metavar": ("IN", "OUT"), "help": "named files; - is the standard stream"},
    "--format": _value("TEXT", "the input format; \\n or ; ends a line"),
    "--cold": _flag("start a new Python interpreter for every test"),
    "--no-sandbox": _flag("run programs with all your rights"),
    "-v --verbose": _flag("show every test, and the details of every failure"),
}
ENGINE = ("--encoding", "-j", "--cold", "--no-sandbox")
OVERRIDES = ("--time-limit", "--memory-limit", "--compare", "--ignore-case", "--tolerance")
HELPERS = ("checker", "interactor", "validator")
SPEC = (*(f"--{name}" for name in HELPERS), "--protocol", "--io", "--format")
JUDGING = (
    *("--json", *(f"--{name}" for name in REPORTS), "--test", "--language", *OVERRIDES),
    *("--all", "--fail-fast", "--watch", "--sanitize", "--debug", *ENGINE, "-v"),
)


def add_shared(parser: argparse.ArgumentParser, *names: str) -> None:
    """Adds these options. The others get their defaults, so that shared code can read them all."""
    for flags, settings in _SHARED.items():
        spellings = flags.split()
        if spellings[0] in names:
            parser.add_argument(*spellings, **settings)
        else:
            parser.set_defaults(**{spellings[-1][2:].replace("-", "_"): None})


def report_files(args: argparse.Namespace) -> dict[Path, str]:
    """Returns each report file that is asked for, with the function that makes it."""
    return {vars(args)[name]: maker for name, (_, maker) in REPORTS.items() if vars(args)[name]}


def options_from(args: argparse.Namespace) -> Options:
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
    """Returns `--format` with real line ends. A text, a class or a pattern may hold a `;`."""
    pattern = r"""("(?:\\.|[^"\\])*"|\[(?:\\.|[^\]\\])*\]|: */\S+/(?![^\s,;]))|\\n|; ?"""
    return args.format and re.sub(pattern, lambda found: found[1] or "\n", args.format)


def spec_changes(args: argparse.Namespace) -> dict[str, object]:
    """Returns the keys of the spec that the command line states."""
    programs = {name: vars(args)[name] for name in HELPERS if vars(args)[name]}
    if args.protocol and not programs:
        raise UsageError(
            "--protocol needs a program", "Give --checker, --interactor or --validator."
        )
    changes: dict[str, object] = {
        name: {
            "program": os.path.abspath(path),
            "protocol": None if args.protocol == "cms" and name != "checker" else args.protocol,
        }
        for name, path in programs.items()
    }
    if args.io:
        names = zip(("input", "output"), args.io, strict=True)
        changes["io"] = {key: name for key, name in names if name != "-"}
    return changes


def overrides_from(args: argparse.Namespace) -> Overrides:
    """Returns the limits and the comparison that the command line states."""
    return Overrides(
        args.time_limit, args.memory_limit, args.compare, bool(args.ignore_case), args.tolerance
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
    values = {
        "--time-limit": args.time_limit and f"{args.time_limit:g}",
        "--memory-limit": args.memory_limit and f"{args.memory_limit / (1 << 20):g}",
        "--compare": args.compare,
        "--tolerance": args.tolerance is not None and repr(args.tolerance),
        "--language": args.language,
        "--encoding": args.encoding,
        **{f"--{name}": vars(args)[name] for name in (*HELPERS, "protocol", "format")},
    }
    flags = ("ignore_case", "sanitize", "debug", "cold", "no_sandbox")
    words = [word for flag, value in values.items() if value for word in (flag, value)]
    words += ["--io", *args.io] if args.io else []
    return words + ["--" + flag.replace("_", "-") for flag in flags if getattr(args, flag)]

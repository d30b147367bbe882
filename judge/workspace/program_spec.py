"""Reads the keys of a spec that name the problem's own programs, and `generate`."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from judge.model.errors import suggest
from judge.model.programs import NOWHERE, Helper, Protocol
from judge.model.text import shorten
from judge.model.units import parse_number, parse_seconds
from judge.workspace.namings import is_test_name
from judge.workspace.nodes import Node

CHECKER_KEYS = ("program", "protocol", "args", "full_points", "time_limit")
VALIDATOR_KEYS = ("program", "protocol", "args", "tests", "time_limit")
_LONGEST_PATH = 250
_MOST_GENERATED = 10_000
_RANGE = r"\{(?P<first>[0-9]{1,9})\.\.(?P<last>[0-9]{1,9})\}"


def path_beside_spec(node: Node, name: str, folder: Path) -> Path:
    """Returns the path of the file or folder `name`. Raises UsageError if there is none."""
    path = folder / name
    if not name or "\0" in name or len(name) > _LONGEST_PATH or not path.exists():
        present = (entry.name for entry in folder.iterdir() if entry.name != "problem.yaml")
        fix = suggest(name, present) or "Put the program beside the spec."
        raise node.error(f"there is no '{shorten(name)}' beside the spec", fix)
    return path


def read_helper(
    node: Node, folder: Path, keys: tuple[str, ...], default_protocol: Protocol
) -> Helper:
    """Reads a checker, an interactor or a validator: a command, or a mapping with these `keys`."""
    if not isinstance(node.value, dict):
        return _with_default_protocol(read_command(node, folder), default_protocol)
    fields = node.fields(keys, required=["program"])
    program = fields["program"]
    if program.source:  # a caller of the API gave the program's text, so there is no file
        path = NOWHERE / node.key
    else:
        path = path_beside_spec(program, program.text(), folder)
    default = _with_default_protocol(Helper(path, source=program.source), default_protocol)
    protocols: tuple[Protocol, ...] = get_args(Protocol)
    if node.key != "checker":
        protocols = ("testlib", "kattis")  # CMS's protocol is for checkers alone
    return default._replace(
        protocol=fields.read("protocol", lambda value: value.choice(protocols), default.protocol),
        args=fields.read("args", read_arguments, default.args),
        full_points=fields.parse("full_points", parse_number, default.full_points),
        time_s=fields.parse("time_limit", parse_seconds, default.time_s),
        tests=fields.read("tests", Node.texts, default.tests),
        is_protocol_stated="protocol" in fields,
    )


def _with_default_protocol(helper: Helper, default_protocol: Protocol) -> Helper:
    """Sets the protocol for a spec that states none. A checktestdata script has Kattis's."""
    is_checktestdata = helper.path.suffix == ".ctd"
    return helper._replace(protocol="kattis" if is_checktestdata else default_protocol)


def read_arguments(node: Node) -> tuple[str, ...]:
    """Reads a list of words, or a text that is split as a shell would split it."""
    import shlex

    words = node.texts() if isinstance(node.value, list) else tuple(node.parsed(shlex.split))
    if any("\0" in word for word in words):
        raise node.error("holds a NUL character", "Remove it.")
    return words


def read_command(node: Node, folder: Path) -> Helper:
    """Reads a program with its arguments. No shell sees them."""
    if node.source:  # a caller of the API gave the program's text, so there is no file
        return Helper(NOWHERE / node.key, source=node.source)
    if isinstance(node.value, str) and node.value and os.path.exists(folder / node.value):
        return Helper(folder / node.value)  # its name may have spaces
    program, *arguments = read_arguments(node) or [""]
    return Helper(path_beside_spec(node, program, folder), args=tuple(arguments))


def read_generated_tests(entries: dict[str, Node], folder: Path) -> dict[str, Helper]:
    """Reads `generate` into a mapping from each test's name to the command that makes its input."""
    tests: dict[str, Helper] = {}
    for pattern, node in entries.items():
        command = read_command(node, folder)
        for name, test_command in _expanded(pattern, command, node):
            if not is_test_name(name):
                raise node.error("not a usable test name", "Write a name such as large/1.")
            if name in tests:
                raise node.error(f"'{name}' is listed twice", "Correct the ranges.")
            if len(tests) == _MOST_GENERATED:
                raise node.error(f"over {_MOST_GENERATED:,} tests", "Correct the ranges.")
            tests[name] = test_command
    return tests


def _expanded(pattern: str, command: Helper, node: Node) -> Iterator[tuple[str, Helper]]:
    """Yields the names that `r/{01..20}` stands for, each with its number in place of `{}`."""
    match = re.search(_RANGE, pattern)
    if match is None:
        yield pattern, command
        return
    before, after = pattern[: match.start()], pattern[match.end() :]
    numbers = range(int(match["first"]), int(match["last"]) + 1)
    has_second_range = re.search(r"\{[0-9]+\.\.", after)
    if not numbers or has_second_range:
        raise node.error("not a usable range", "Write one range, the lower end first: r/{1..20}.")
    width = len(match["first"])
    for number in numbers:
        args = tuple(argument.replace("{}", str(number)) for argument in command.args)
        yield f"{before}{number:0{width}}{after}", command._replace(args=args)

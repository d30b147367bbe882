"""Reads the command line, and makes the help.

The line is read in two steps. The first finds `-C DIR` and the name of the command. The second
imports that command alone, and lets it parse the rest.
"""

import argparse
import os
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

import judge
from judge.cli.commands import ALIASES, COMMANDS, GROUPS, HELP, command_module
from judge.model.errors import UsageError, suggest

_USAGE = """\
judge [-C DIR] FILE [OPTION...]
       judge [-C DIR] COMMAND [OPTION...]"""

_CLOSING_WORDS = """\
'judge FILE' and 'judge test FILE' are short for 'judge submit FILE'.
'judge help COMMAND' shows a command's options, with examples."""


class CommandLine(NamedTuple):
    """A command's name, and the words that it has yet to parse."""

    name: str
    words: list[str]


class _Parser(argparse.ArgumentParser):
    """A parser that raises UsageError, where argparse would print the usage and exit."""

    def error(self, message: str) -> NoReturn:
        raise UsageError(message, f"See '{self.prog} --help'.")


def top_level_parser() -> argparse.ArgumentParser:
    """Returns the parser of `judge` itself. It leaves the command and all after it in `words`."""
    parser = _Parser(
        prog="judge",
        usage=_USAGE,
        description=_list_of_commands(),
        epilog=_CLOSING_WORDS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("-C", dest="folder", metavar="DIR", help="start from DIR")
    parser.add_argument("--version", action="version", version=f"judge {judge.__version__}")
    parser.add_argument("words", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    return parser


def command_parser(name: str) -> argparse.ArgumentParser:
    """Imports a command, and returns the parser of its arguments."""
    module = command_module(name)
    parser = _Parser(
        prog=f"judge {name}",
        description=COMMANDS[name],
        epilog=_list_of_examples(module.EXAMPLES),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    module.add_arguments(parser)
    return parser


def choose_command(words: Sequence[str], early_options: Sequence[str]) -> CommandLine:
    """Tells which command is meant. `early_options` are those that stood before `words`.

    A first word that is no command is a file to submit if it has a dot, if a file has that name,
    or if options came before it. So `judge a.py` and `judge --debug a` both mean `submit`.
    """
    first, *rest = words
    if _is_command(first, early_options):
        if early_options:
            fix = "Put options after it."
            raise UsageError(f"{early_options[0]} comes before the command", fix)
        return CommandLine(ALIASES.get(first, first), rest)
    if early_options or "." in first or os.path.isfile(first):
        return CommandLine("submit", [*early_options, *words])
    if os.path.isdir(first):
        fix = f"To judge on this folder: judge submit {first} FILE"
        raise UsageError(f"unknown command '{first}'", fix)
    raise _unknown_command(first)


def parse_arguments(command: CommandLine) -> argparse.Namespace:
    """Parses a command's own words. Options may stand between the names of files."""
    parser = command_parser(command.name)
    if "--" in command.words:
        # In some versions of Python, intermixed parsing mishandles `--`.
        return parser.parse_args(command.words)
    return parser.parse_intermixed_args(command.words)


def help_text(words: Sequence[str]) -> str:
    """Returns what `judge help` prints when these words follow it."""
    if len(words) > 1:
        raise UsageError("help takes one command", "Write: judge help COMMAND")
    if not words or words[0] in (HELP, "-h", "--help"):
        return top_level_parser().format_help()
    name = ALIASES.get(words[0], words[0])
    if name not in COMMANDS:
        raise _unknown_command(name)
    return command_parser(name).format_help()


def _is_command(word: str, early_options: Sequence[str]) -> bool:
    if word in COMMANDS:
        return True
    # A command never follows options, so in `judge --debug test a.py` the word names a folder.
    if early_options and os.path.exists(word):
        return False
    return word in ALIASES or word == HELP


def _unknown_command(name: str) -> UsageError:
    return UsageError(f"unknown command '{name}'", suggest(name, [*COMMANDS, *ALIASES, HELP]))


def _list_of_commands() -> str:
    sections = []
    for heading, commands in GROUPS.items():
        lines = [f"  {name:<12}{purpose}" for name, purpose in commands.items()]
        sections.append("\n".join([f"{heading}:", *lines]))
    return "\n\n".join(sections)


def _list_of_examples(examples: Sequence[tuple[str, str]]) -> str:
    lines = ["examples:"]
    for command_line, effect in examples:
        lines.append(f"  {command_line}")
        lines.append(f"      {effect}")
    return "\n".join(lines)

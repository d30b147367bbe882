"""`judge completion`: prints a script that lets a shell complete commands, options and paths.

shtab writes the script from a parser that holds every command. A few lines are added for each
shell, because the first word may also be a file, which such a parser cannot express.
"""

import argparse

import shtab

from judge.cli import arguments, exits
from judge.cli.commands import ALIASES, COMMANDS, HELP, command_module
from judge.cli.context import Context

EXAMPLES = (
    ('eval "$(judge completion bash)"', "turn completion on in bash; put this in ~/.bashrc"),
    ("judge completion fish | source", "turn it on in fish"),
)

_COMPLETION_BY_METAVAR = {
    "FILE": shtab.FILE,
    "PATH": shtab.FILE,
    "PROBLEM": shtab.FILE,
    "DIR": shtab.DIRECTORY,
}

_FILE_AS_FIRST_WORD = {
    "bash": "complete -o default -o bashdefault -F _shtab_judge judge",
    "zsh": """
_judge() {
  if (( CURRENT == 2 )); then _files
  elif [[ $words[2] == *.* ]]; then words[1]=(judge submit); (( CURRENT++ )); fi
  _shtab_judge "$@"
}
add-zsh-hook -d precmd _shtab_judge_register; compdef _judge judge""",
    "fish": "complete -c judge -n __fish_use_subcommand -F",
}
"""For each shell, the lines that make it offer files as well as commands."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=_FILE_AS_FIRST_WORD)
    arguments.add_shared(parser)


def main(context: Context) -> int:
    shell = context.args.shell
    print(shtab.complete(_parser_with_every_command(), shell))
    print(_FILE_AS_FIRST_WORD[shell])
    return exits.OK


def _parser_with_every_command() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("judge")
    subparsers = parser.add_subparsers()
    for word in (*COMMANDS, *ALIASES):
        command = ALIASES.get(word, word)
        _add_arguments_of(command, subparsers.add_parser(word, help=COMMANDS[command]))
    help_parser = subparsers.add_parser(HELP, help="show the options of a command, with examples")
    help_parser.add_argument("command", choices=[*COMMANDS, *ALIASES])

    # `judge FILE` takes the options of `submit`.
    submit = argparse.ArgumentParser(add_help=False)
    _add_arguments_of("submit", submit)
    for option in submit._get_optional_actions():
        parser._add_action(option)
    return parser


def _add_arguments_of(command: str, parser: argparse.ArgumentParser) -> None:
    """Adds a command's arguments to a parser, and tells shtab which of them are paths."""
    command_module(command).add_arguments(parser)
    for action in parser._actions:
        completion = _COMPLETION_BY_METAVAR.get(str(action.metavar))
        if completion:
            vars(action)["complete"] = completion

"""`judge completion`"""

import argparse

import shtab

from judge.cli import arguments, exits
from judge.cli.commands import COMMANDS, command_module
from judge.cli.context import Context

_PATHS = {"FILE": shtab.FILE, "PATH": shtab.FILE, "PROBLEM": shtab.FILE, "DIR": shtab.DIRECTORY}
# The first word may be a file too, which a parser with commands cannot say.
_FILES_FIRST = {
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


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=_FILES_FIRST)
    arguments.add_shared(parser)


def main(context: Context) -> int:
    whole = argparse.ArgumentParser("judge")
    commands = whole.add_subparsers()
    command_module("submit").add_arguments(submit := argparse.ArgumentParser(add_help=False))
    for name, purpose in COMMANDS.items():
        command_module(name).add_arguments(parser := commands.add_parser(name, help=purpose))
        for action in (*parser._actions, *submit._actions):
            if str(action.metavar) in _PATHS:
                vars(action)["complete"] = _PATHS[str(action.metavar)]
    for option in submit._get_optional_actions():  # for `judge FILE --option`
        whole._add_action(option)
    shell = context.args.shell
    print(shtab.complete(whole, shell), _FILES_FIRST[shell], sep="\n")
    return exits.OK

"""The list of commands. Each is a module of this package, which is imported only when chosen."""

import importlib
import keyword
from types import ModuleType

GROUPS = {
    "for contestants": {
        "submit": "judge a file on its tests, on a problem, or on any folder of tests",
        "try": "build a file and run it once, or open a debugger on it",
        "add-test": "add a test from a file, a pipe or a paste",
        "stress": "find a failing input and shrink it",
        "listen": "receive problems from Competitive Companion",
        "bundle": "print a program as the one file that a site accepts",
    },
    "for problem setters": {
        "new": "start a problem from a small working one",
        "run": "judge every stored solution against its expected verdict",
        "list": "show the problems with their limits, tests and solutions",
        "infer": "draft the input format from the tests",
        "generate": "write the tests listed under generate:",
        "audit": "report what the tests miss; --fix adds it",
        "statement": "write statements as a page or a PDF",
        "import": "bring in Kattis or Polygon packages, or loose tests",
        "export": "write problems as packages for Kattis, DOMjudge or Gradescope",
    },
    "for teachers and coaches": {
        "serve": "host a contest, or practice, in the browser",
        "grade": "mark a class's submissions",
        "similar": "rank a class's programs by how alike they are",
    },
    "for researchers": {
        "batch": "judge a model's samples on a data set, with pass@k",
    },
    "for everyone": {
        "doctor": "check the toolchains and the sandbox",
        "completion": "print a script that completes these words in a shell",
    },
}
"""The commands and their purposes, under the headings that `judge --help` shows."""

COMMANDS = {name: purpose for group in GROUPS.values() for name, purpose in group.items()}
"""The purpose of each command, by its name."""

ALIASES = {"test": "submit"}
"""Other names for commands. `test` is the word that users of online-judge-tools know."""

HELP = "help"
"""The word in `judge help COMMAND`. It has no module, as it is short for `COMMAND --help`."""


def command_module(name: str) -> ModuleType:
    """Imports a command's module: `add_test` for `add-test`, and `try_` for the keyword `try`."""
    module = name.replace("-", "_")
    if keyword.iskeyword(module):
        module += "_"
    return importlib.import_module(f"judge.cli.{module}")

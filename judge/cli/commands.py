"""The commands. Each is a module with `add_arguments` and `main`, imported only when chosen."""

import importlib
import keyword
from types import ModuleType

COMMANDS = {
    "run": "judge every stored solution against its expected verdict",
    "submit": "judge a file on its tests, on a problem, or on any folder of tests",
    "try": "build a file and run it once, or open a debugger on it",
    "add-test": "add a test from a file, a pipe or a paste",
    "stress": "find a failing input and shrink it",
    "infer": "draft the input format from the tests",
    "bundle": "print a program as the one file that a site accepts",
    "new": "start a problem from a small working one",
    "list": "show the problems with their limits, tests and solutions",
    "generate": "write the tests listed under generate:",
    "audit": "report what the tests miss; --fix adds it",
    "statement": "write statements as a page or a PDF",
    "import": "bring in Kattis or Polygon packages, or loose tests",
    "export": "write problems as packages for Kattis, DOMjudge or Gradescope",
    "listen": "receive problems from Competitive Companion",
    "grade": "mark a class's submissions",
    "batch": "judge a model's samples on a data set, with pass@k",
    "doctor": "check the toolchains and the sandbox",
    "completion": "print a script that completes these words in a shell",
}


def command_module(name: str) -> ModuleType:
    module = f"{name}_" if keyword.iskeyword(name) else name.replace("-", "_")
    return importlib.import_module(f"judge.cli.{module}")

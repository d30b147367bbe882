"""What every command needs: the workspace, the terminal and an engine."""

import argparse
import contextlib
import os
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from judge.cli import arguments
from judge.engine.engine import Engine
from judge.languages.language import load_languages
from judge.model.errors import UsageError
from judge.model.events import Listener, Notice
from judge.model.problem import Problem
from judge.report.progress import Progress
from judge.report.style import Style, harmless
from judge.workspace import workspace
from judge.workspace.warnings import IMPORT_IT, package_kind, unused_files


class Context:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.started = time.monotonic()
        self.here = Path.cwd()
        self.root = workspace.find_root(self.here)
        self.languages = load_languages(self.root or self.here, args.encoding)
        self.style = Style.of(sys.stdout)
        self.progress = Progress(sys.stderr)

    def load(self, name: str, unfinished: bool = False, needs_format: bool = False) -> Problem:
        """Loads a problem, warns of its oddities and applies the command line's options."""
        languages = self.languages
        problem = workspace.load(name, self.here, languages.by_id, languages.encoding, unfinished)
        if problem.input_format and needs_format:
            from judge.inputs.parser import parse_format

            parse_format(problem.input_format)
        sources = [
            *vars(self.args).get("files", ()),
            *map(vars(self.args).get, ("file", "against")),
        ]
        unused = unused_files(problem, [Path(each) for each in sources if each], self.args.verbose)
        for warning in filter(None, (*problem.warnings, unused)):
            self.warn(warning)
        return arguments.overridden(problem, self.args)

    def load_all(self, names: Sequence[str], needs_format: bool = False) -> list[Problem]:
        """These problems, or all of the workspace's."""
        if not names and not (self.root and workspace.problem_ids(self.root)):
            if kind := package_kind(self.here):
                raise UsageError(f"this folder is a {kind} package", IMPORT_IT)
            problem = "there are no problems here" if self.root else "no workspace here or above"
            fix = "Start one with 'judge new ID', or use 'judge submit FOLDER FILE'."
            raise UsageError(problem, fix)
        everything = workspace.problem_ids(self.root) if self.root else []
        return [self.load(name, False, needs_format) for name in dict.fromkeys(names or everything)]

    @contextlib.contextmanager
    def engine(self, listener: Listener | None = None) -> Iterator[Engine]:
        options = arguments.options_from(self.args)
        with (
            contextlib.closing(self.progress),
            Engine(self.languages, options, listener or self.progress) as engine,
        ):
            if not options.sandbox:
                self.warn("the sandbox is off: programs run with all your rights")
            elif shortfall := engine.sandbox.protections.shortfall:
                self.warn(shortfall)
            yield engine

    def say(self, *blocks: str) -> None:
        """For people; silent under --json. The text must be harmless already."""
        if not self.args.json:
            self.progress.write("\n".join(blocks), sys.stdout)

    def say_json(self, document: str) -> None:
        if self.args.json:
            self.progress.write(document, sys.stdout)

    def warn(self, text: str) -> None:
        self.progress(Notice(f"warning: {text}"))

    def shown(self, path: Path) -> str:
        """A path as the user would type it."""
        return harmless(str(path).removeprefix(f"{self.here}/"))

    def command_line(self, *words: str) -> str:
        """A command that the user can paste."""
        import shlex
        import shutil

        program = [os.path.relpath(sys.argv[0]) if not self.args.started_in else sys.argv[0]]
        if os.path.basename(sys.argv[0]) != "judge":
            program = [os.path.basename(sys.executable), "-m", "judge"]
        elif shutil.which("judge") == os.path.abspath(sys.argv[0]):
            program = ["judge"]
        elif program[0].startswith(".."):
            program = [sys.argv[0]]
        start = ["-C", self.args.started_in] if self.args.started_in else []
        return harmless(shlex.join([*program, *start, *words]))

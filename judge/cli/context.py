"""What every command needs: its arguments, a session and the terminal."""

import argparse
import os
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge.app import problems
from judge.app.session import Session
from judge.cli import arguments
from judge.model.errors import UsageError
from judge.model.events import Notice
from judge.model.problem import Excerpt, Location, Problem
from judge.model.programs import NOWHERE
from judge.report.progress import Progress
from judge.report.style import Style, harmless


class Context:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.started = time.monotonic()
        self.options = arguments.options_from(args)
        self.session = Session(args.jobs, not args.no_sandbox, Path.cwd(), args.encoding)
        self.session.languages()  # bad settings stop any command
        self.style = Style.of(sys.stdout)
        self.progress = Progress(sys.stderr)
        for warning in arguments.idle_options(args):
            self.warn(warning)

    def __enter__(self) -> "Context":
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.session.close(cancel=error is not None)
        self.progress.close()

    def load(self, name: str, **needs: Any) -> Problem:
        """Loads a problem with the command line's changes. `needs` are fields of `Wanted`."""
        given = vars(self.args)
        named = [*given.get("files", ()), given.get("file"), given.get("against")]
        wanted = problems.Wanted(
            arguments.spec_changes(self.args),
            [Path(each) for each in named if each],
            self.args.verbose,
            **needs,
        )
        problem = problems.load_problem(self.session, name, wanted, self.progress)
        for warning in arguments.overrides_from(self.args).warnings_for(problem):
            self.warn(warning)
        return arguments.overridden(problem, self.args)

    def problem_around(self, program: str, needs_tests: bool = False) -> Problem:
        """Loads the problem of a source file. A program that is a folder has only the settings."""
        if not os.path.isdir(program):
            self.session.languages().detect(Path(program), self.args.language)
            return self.load(
                os.path.join(".", program), needs_tests=needs_tests, unfinished=not needs_tests
            )
        if arguments.spec_changes(self.args):
            raise UsageError(
                "is a folder, so it has no tests of its own", "Name a problem.", program
            )
        problem = Problem(
            "this problem",
            NOWHERE,
            location=Location(workspace=self.session.root or self.session.folder),
        )
        return arguments.overridden(problem, self.args)

    def with_format(self, problem: Problem) -> Problem:
        text = arguments.format_text(self.args)
        return (
            problem
            if text is None
            else replace(problem, inputs=problem.inputs._replace(format=Excerpt(text)))
        )

    def is_source(self, name: str) -> bool:
        return problems.is_source_file(self.session, name)

    def load_all(self, names: Sequence[str], **needs: Any) -> list[Problem]:
        """Loads these problems, or all of the workspace's."""
        chosen = problems.chosen_problems(self.session, names)
        return [self.load(name, **needs) for name in chosen]

    def say(self, *blocks: str) -> None:
        """Prints text that is already harmless, unless --json is given."""
        if not self.args.json:
            self.progress.write("\n".join(blocks), sys.stdout)

    def say_json(self, document: str) -> None:
        if self.args.json:
            self.progress.write(document, sys.stdout)

    def warn(self, text: str) -> None:
        self.progress(Notice.warning(text))

    def shown(self, path: Path) -> str:
        """Returns a path as the user would type it."""
        return harmless(str(path).removeprefix(f"{self.session.folder}/"))

    def command_line(self, *words: str) -> str:
        """Returns a command that the user can paste."""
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

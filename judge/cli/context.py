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
    """One run of a command. It loads problems as the command line asks, and it prints.

    Use it in a `with` statement, which closes the session and erases the progress line.
    """

    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.started = time.monotonic()
        self.options = arguments.options_from(args)
        use_sandbox = not args.no_sandbox
        self.session = Session(args.jobs, use_sandbox, Path.cwd(), args.encoding)
        self.session.languages()  # reads the settings now, so that bad ones stop any command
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
        wanted = problems.Wanted(
            changes=arguments.spec_changes(self.args),
            sources=self._named_sources(),
            verbose=self.args.verbose,
            **needs,
        )
        problem = problems.load_problem(self.session, name, wanted, self.progress)
        overrides = arguments.overrides_from(self.args)
        for warning in overrides.warnings_for(problem):
            self.warn(warning)
        return overrides.applied_to(problem)

    def load_all(self, names: Sequence[str], **needs: Any) -> list[Problem]:
        """Loads these problems or, if there are no names, all of the workspace's."""
        chosen = problems.chosen_problems(self.session, names)
        return [self.load(name, **needs) for name in chosen]

    def problem_around(self, program: str, needs_tests: bool = False) -> Problem:
        """Loads the problem that a program belongs to, from the tests that lie near it.

        A program that is a folder gets a problem without tests, under the workspace's settings.
        """
        if os.path.isdir(program):
            return self._problem_without_tests(program)
        # This raises if the file is missing or in no known language.
        self.session.languages().detect(Path(program), self.args.language)
        # With `./` in front, the name cannot be taken for a problem's id.
        path = os.path.join(".", program)
        return self.load(path, needs_tests=needs_tests, unfinished=not needs_tests)

    def with_format(self, problem: Problem) -> Problem:
        """Returns the problem with the input format of `--format`, if that was given."""
        text = arguments.format_text(self.args)
        if text is None:
            return problem
        return replace(problem, inputs=problem.inputs._replace(format=Excerpt(text)))

    def is_source(self, name: str) -> bool:
        """Says whether an argument names a program, and not a problem or a folder of tests."""
        return problems.is_source_file(self.session, name)

    def say(self, *blocks: str) -> None:
        """Prints each block on a new line, unless --json is given. They must be harmless text."""
        if not self.args.json:
            self.progress.write("\n".join(blocks), sys.stdout)

    def say_json(self, document: str) -> None:
        """Prints the document if --json is given."""
        if self.args.json:
            self.progress.write(document, sys.stdout)

    def warn(self, text: str) -> None:
        """Prints a warning on stderr."""
        self.progress(Notice.warning(text))

    def shown(self, path: Path) -> str:
        """Returns a path as the user would type it: relative, if it is in the current folder."""
        return harmless(str(path).removeprefix(f"{self.session.folder}/"))

    def command_line(self, *words: str) -> str:
        """Returns the `judge` command with these arguments, for the user to paste into a shell."""
        import shlex

        command = self._words_that_start_judge()
        if self.args.started_in:
            command += ["-C", self.args.started_in]
        return harmless(shlex.join([*command, *words]))

    def _words_that_start_judge(self) -> list[str]:
        """Returns the shortest way to start this program from the user's shell."""
        import shutil

        script = sys.argv[0]
        if os.path.basename(script) != "judge":
            return [os.path.basename(sys.executable), "-m", "judge"]
        if shutil.which("judge") == os.path.abspath(script):
            return ["judge"]
        if self.args.started_in:  # the current folder is no longer the shell's
            return [script]
        relative = os.path.relpath(script)
        return [script if relative.startswith("..") else relative]

    def _named_sources(self) -> list[Path]:
        """Returns the programs on the command line, under whichever arguments the command has."""
        given = vars(self.args)
        names = [*given.get("files", ()), given.get("file"), given.get("against")]
        return [Path(name) for name in names if name]

    def _problem_without_tests(self, folder: str) -> Problem:
        if arguments.spec_changes(self.args):
            fix = "Name a problem."
            raise UsageError("is a folder, so it has no tests of its own", fix, folder)
        location = Location(workspace=self.session.root or self.session.folder)
        problem = Problem("this problem", NOWHERE, location=location)
        return arguments.overridden(problem, self.args)

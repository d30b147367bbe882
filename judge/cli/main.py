"""The entry point: runs the chosen command, and turns each kind of error into an exit code.

`main` is the command line as a function. `console` wraps it for the real `judge` process, whose
streams, signals and garbage collector it sets up first.
"""

import atexit
import contextlib
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from judge.cli import exits, parsing
from judge.cli.commands import HELP, command_module
from judge.cli.error_messages import as_usage_error, judge_error_message
from judge.model.errors import JudgeError, UsageError
from judge.report.style import harmless_lines

_CLEAN_UP_TIMEOUT_S = 1.5
"""How long a command may take to clean up after Ctrl-C, before the process exits regardless."""
_ALLOCATIONS_PER_COLLECTION = 50_000
"""Far above Python's default, at which the garbage collector slows down the imports."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a command line, by default that of the process, and returns its exit code."""
    if arguments is None:
        arguments = sys.argv[1:]
    try:
        if sys.platform == "win32":
            raise UsageError("native Windows is not supported", "Run judge inside WSL 2.")
        return _dispatch(arguments)
    except UsageError as error:
        _print_usage_error(error)
        return exits.BAD_USAGE
    except JudgeError as error:
        _print_error(judge_error_message(error))
        return exits.JUDGE_ERROR
    except BrokenPipeError:
        return exits.BROKEN_PIPE
    except OSError as error:
        _print_usage_error(as_usage_error(error))
        return exits.BAD_USAGE
    except KeyboardInterrupt:
        _print_error("interrupted")
        return exits.INTERRUPTED


def _dispatch(arguments: Sequence[str]) -> int:
    parser = parsing.top_level_parser()
    top_level, early_options = parser.parse_known_args(arguments)
    if not top_level.words:
        parser.print_help(sys.stderr)
        return exits.BAD_USAGE
    if top_level.folder:
        if not os.path.isdir(top_level.folder):
            raise UsageError("no such folder", "Check the path after -C.", top_level.folder)
        os.chdir(top_level.folder)
    command = parsing.choose_command(top_level.words, early_options)
    if command.name == HELP:
        print(parsing.help_text(command.words), end="")
        return exits.OK
    return _run_command(command, top_level.folder)


def _run_command(command: parsing.CommandLine, started_in: str | None) -> int:
    """Parses a command's arguments and runs it. `started_in` is the folder given with `-C`."""
    from judge.cli.context import Context  # slow to import, and `judge --help` does without

    args = parsing.parse_arguments(command)
    args.started_in = started_in
    with Context(args) as context:
        if args.no_sandbox:
            context.warn("the sandbox is off: programs run with all your rights")
        code: int = command_module(command.name).main(context)
    return code


def _print_usage_error(error: UsageError) -> None:
    """Prints the error, with its path relative to the current folder if it lies in there."""
    if error.path and os.path.isabs(error.path):
        error.path = str(error.path).removeprefix(os.getcwd() + "/")
    _print_error(str(error))


def _print_error(text: str) -> None:
    # If stderr cannot be written, the exit code still tells of the error.
    with contextlib.suppress(OSError):
        print(harmless_lines(f"judge: {text}"), file=sys.stderr, flush=True)


def console() -> NoReturn:
    """Runs `main` as the `judge` command, in a process that is set up for it, and exits."""
    _set_up_streams()
    signal.signal(signal.SIGTERM, _interrupt)
    # A shell starts background jobs with SIGINT ignored, and they should stay so.
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, _interrupt)
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    exit_codes: list[int] = []
    atexit.register(_exit_without_teardown, exit_codes)  # the first to be registered runs last
    code = main()
    is_flushed = _flush_output()
    if code == exits.OK and not is_flushed:
        code = exits.BAD_USAGE
    exit_codes.append(code)
    sys.exit(code)


def _exit_without_teardown(exit_codes: list[int]) -> None:
    """Ends the process if the command has given an exit code, and flushed its output.

    All threads have ended by now. Freeing each object would add a twentieth to a short command.
    """
    if exit_codes:
        os._exit(exit_codes[0])


def _set_up_streams() -> None:
    """Makes sure that the three standard streams are open, and that output is UTF-8."""
    # A closed stream becomes the null device, so that no other file gets its number.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _flush_output() -> bool:
    """Flushes stdout and stderr, and says whether both could be written."""
    is_flushed = True
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            is_flushed = False
            # Python would try again as it exits, and print a complaint.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return is_flushed


def _interrupt(number: int, frame: object) -> None:
    """Handles SIGINT and SIGTERM: raises KeyboardInterrupt, and sets a deadline for the clean-up.

    If the deadline passes, the process exits at once. The next command removes what it has left.
    """
    seconds_left, _ = signal.getitimer(signal.ITIMER_REAL)
    if not seconds_left:
        signal.signal(signal.SIGALRM, lambda *_: os._exit(exits.INTERRUPTED))
        signal.setitimer(signal.ITIMER_REAL, _CLEAN_UP_TIMEOUT_S)
    raise KeyboardInterrupt

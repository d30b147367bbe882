"""The entry point. It imports only the command that was chosen."""

import argparse
import contextlib
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

import judge
from judge.cli.commands import COMMANDS, command_module
from judge.cli.exits import BAD_USAGE, INTERRUPTED, JUDGE_ERROR
from judge.model.errors import JudgeError, UsageError, suggest
from judge.report.style import harmless_lines

_LONGEST_ENDING_S = 1.5


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message, f"See '{self.prog} --help'.")


def _dispatch(arguments: Sequence[str]) -> int:
    listing = "\n".join(f"  {name:<12}{purpose}" for name, purpose in COMMANDS.items())
    parser = _Parser(
        prog="judge",
        usage="judge [-C DIR] FILE [OPTION...]\n       judge [-C DIR] COMMAND [OPTION...]",
        description=f"commands:\n{listing}",
        epilog="'judge FILE' is short for 'judge submit FILE'. 'judge COMMAND --help' says more.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("-C", dest="folder", metavar="DIR", help="start from DIR")
    parser.add_argument("--version", action="version", version=f"judge {judge.__version__}")
    parser.add_argument("words", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    general, early = parser.parse_known_args(arguments)
    if not general.words:
        parser.print_help(sys.stderr)
        return BAD_USAGE
    if general.folder:
        if not os.path.isdir(general.folder):
            raise UsageError("no such folder", "Check the path after -C.", general.folder)
        os.chdir(general.folder)
    name, *words = general.words
    if name not in COMMANDS and (early or "." in name or os.path.isfile(name)):
        name, words = "submit", [*early, *general.words]
    elif early:
        raise UsageError(f"{early[0]} comes before the command", "Put options after it.")
    if name not in COMMANDS:
        is_folder = os.path.isdir(name)
        fix = (
            f"To judge on this folder: judge submit {name} FILE"
            if is_folder
            else suggest(name, COMMANDS)
        )
        raise UsageError(f"unknown command '{name}'", fix)
    command = command_module(name)
    parser = _Parser(prog=f"judge {name}", description=COMMANDS[name], allow_abbrev=False)
    parser.set_defaults(started_in=general.folder)
    command.add_arguments(parser)
    # Intermixed parsing takes options between file names, but not every Python's takes `--`.
    parse = parser.parse_args if "--" in words else parser.parse_intermixed_args
    args = parse(words)
    from judge.cli.context import Context

    with Context(args) as context:
        if args.no_sandbox:
            context.warn("the sandbox is off: programs run with all your rights")
        code: int = command.main(context)
    return code


def _complain(text: str) -> None:
    with contextlib.suppress(OSError):  # the exit code still tells
        print(harmless_lines(f"judge: {text}"), file=sys.stderr, flush=True)


def _refuse(error: UsageError) -> int:
    if error.path and os.path.isabs(error.path):
        error.path = str(error.path).removeprefix(os.getcwd() + "/")
    _complain(str(error))
    return BAD_USAGE


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        if sys.platform == "win32":
            raise UsageError("native Windows is not supported", "Run judge inside WSL 2.")
        return _dispatch(sys.argv[1:] if arguments is None else arguments)
    except UsageError as error:
        return _refuse(error)
    except JudgeError as error:
        _complain(f"JE (judge error): {error}")
        return JUDGE_ERROR
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except OSError as error:
        reason = (error.strerror or str(error)).lower()
        fix = "Check the path, its permissions and the free space."
        return _refuse(UsageError(reason, fix, error.filename))
    except KeyboardInterrupt:
        _complain("interrupted")
        return INTERRUPTED


def _open_closed_streams() -> None:
    # A closed stream becomes the null device, so that no other file gets its number.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115


def _interrupt(number: int, frame: object) -> None:
    """Asks the command to end. If that takes long, what it leaves is cleared by the next."""
    if not signal.getitimer(signal.ITIMER_REAL)[0]:
        signal.signal(signal.SIGALRM, lambda *_: os._exit(INTERRUPTED))
        signal.setitimer(signal.ITIMER_REAL, _LONGEST_ENDING_S)
    raise KeyboardInterrupt


def console() -> NoReturn:
    """Runs `main` as the `judge` command, in a process that is tuned for it."""
    _open_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    signal.signal(signal.SIGTERM, _interrupt)
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, _interrupt)
    gc.set_threshold(50_000)
    code = main()
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # or Python would try again as it exits, and complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            code = code or BAD_USAGE
    gc.freeze()  # spares the exit a last collection
    sys.exit(code)

"""Presents a problem's own programs as one ICPC/Kattis validator.

This file is copied into packages, and needs nothing but Python 3.8. `adapter.json` has an entry
for each program, under its role: `interactor`, `checker`, or a name that starts with `validator`.
The entry says which files it has, how to build and run it, and which protocol it speaks.

    adapter.py --build                           builds the programs
    adapter.py [FLAG...]                         validates the input on standard input
    adapter.py INPUT ANSWER FEEDBACK [FLAG...]   judges the output on standard input

An output validator takes these flags:

    variant=N    which of the programs' own arguments and full points apply to this test
    worth=X      write the share of X points to score.txt
    multiplier   write the share to score_multiplier.txt
    lenient      a share is as good as the whole
    strict       only the whole is accepted
"""

from __future__ import annotations

import hashlib
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipapp
import zipfile
from pathlib import Path
from typing import IO, Any, NamedTuple

ACCEPTED = 42
REJECTED = 43
FAILED = 1
CRASHED = -1
"""Stands for the exit code of a program in which a thread died of an uncaught exception."""

TESTLIB_OK = 0
TESTLIB_REJECTIONS = (1, 2, 4, 8)
TESTLIB_COMMON_REJECTIONS = (1, 2)
"""Wrong answer and presentation error. An uncaught exception often exits with one of these too."""
TESTLIB_POINTS = 7

LONGEST_MESSAGE = 10_000
ROUNDING_ERROR = 1e-9


class _Judgement(NamedTuple):
    """What a checker or an interactor made of an output."""

    share: float | None
    """The part of the test's points that it gives, or None if it failed."""
    message: str
    is_accepted: bool = False
    """Whether it accepted the output in so many words, which Kattis allows with a score of 0."""


def write_executable(path: Path, content: bytes) -> None:
    # The mode is set as the file is made, since a sandbox may ignore `chmod`.
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    with open(os.open(path, os.O_WRONLY | os.O_CREAT, 0o755), "wb") as file:
        file.write(content)


class AdaptedProgram:
    """One of the problem's programs, as its entry in `adapter.json` describes it."""

    def __init__(self, home: Path, role: str, settings: dict[str, Any]) -> None:
        self.folder = home / role
        self.settings = settings
        self.protocol = settings["protocol"]

    def _command(self, words: list[str]) -> list[str]:
        return [word.replace("{build}", str(self.folder)) for word in words]

    def build(self) -> None:
        """Puts its files back under their own names, and compiles them if the language needs it."""
        shutil.rmtree(self.folder, ignore_errors=True)
        for name, flat_name in self.settings["files"].items():
            write_executable(self.folder / name, (self.folder.parent / flat_name).read_bytes())
        attempts = self.settings["compile"]  # one for each standard of the language
        for words in attempts:
            if subprocess.call(self._command(words), cwd=self.folder) == 0:
                return
        if attempts:
            raise SystemExit(FAILED)

    def run(self, arguments: list[str], stdout: IO[bytes] | None = None) -> tuple[int, str]:
        """Runs it on our standard input and output. Returns its exit code and its stderr."""
        command = self._command(self.settings["run"]) + arguments + self.settings["args"]
        with tempfile.TemporaryDirectory() as work, tempfile.TemporaryFile() as stderr:
            for path in self.folder.iterdir():  # it may expect its files in its working folder
                Path(work, path.name).symlink_to(path)
            code = subprocess.call(command, cwd=work, stdout=stdout, stderr=stderr)
            stderr.seek(0)
            message = stderr.read().decode(errors="replace")
        if self._shows("uncaught_in_thread", message):
            return CRASHED, message
        return code, message

    def _shows(self, sign: str, message: str) -> bool:
        """Says whether the language's regex for this sign of a crash is found in a message."""
        pattern = self.settings[sign]
        return bool(pattern and re.search(pattern, message, re.MULTILINE))

    def _share_of(self, points: str, usual_full_points: float = 1) -> float:
        """Returns points as a share of the full points: the spec's, or else the usual ones."""
        full_points = self.settings["full_points"]
        if full_points == 0:  # any points are full marks
            return 1.0
        if full_points == 1:  # the spec states none
            full_points = usual_full_points
        return float(points) / float(full_points)

    def as_testlib(self, data: str, output: str, answer: str) -> _Judgement:
        """Runs a program that gives its verdict by exit code, and any points on stderr."""
        code, message = self.run([data, output, answer])
        percent = testlib_percent(code, message)
        if percent is not None:
            return _Judgement(self._share_of(percent, usual_full_points=100), message)
        points = re.search(r"(?m)^points\s+([0-9.eE+-]+)", message)
        if code == TESTLIB_POINTS and points:
            return _Judgement(self._share_of(points[1]), message)
        if code == TESTLIB_OK:
            return _Judgement(1.0, message)
        may_have_crashed = code in TESTLIB_COMMON_REJECTIONS and not message.startswith("wrong ")
        if code not in TESTLIB_REJECTIONS or (
            may_have_crashed and self._shows("uncaught", message)
        ):
            return _Judgement(None, message)
        return _Judgement(0.0, message)

    def as_cms(self, data: str, output: str, answer: str) -> _Judgement:
        """Runs a program that prints its points."""
        with tempfile.TemporaryFile() as stdout:
            code, message = self.run([data, answer, output], stdout)
            if code != 0:
                return _Judgement(None, message)
            stdout.seek(0)
            return _Judgement(self._share_of(stdout.readline().decode()), message)

    def as_kattis(self, data: str, answer: str, feedback: Path) -> _Judgement:
        """Runs a program that reads the output on standard input, and may write a score file."""
        code, message = self.run([data, answer, f"{feedback}/"])
        score = take_file(feedback / "score.txt")
        multiplier = take_file(feedback / "score_multiplier.txt")
        if code == REJECTED:
            return _Judgement(0.0, message)
        if code != ACCEPTED:
            return _Judgement(None, message)
        share = 1.0 if score is None else self._share_of(score)
        if share and multiplier is not None:
            share = float(multiplier)
        return _Judgement(share, message, is_accepted=True)


def testlib_percent(code: int, message: str) -> str | None:
    """Returns N from testlib's "partially correct (N)", which also exits with N.

    A rejection may quote those words from the solution's output, and then they do not count.
    """
    partial = re.search(r"(?m)^partially correct \((\d+)\)", message)
    if not partial:
        return None
    if code in TESTLIB_REJECTIONS and int(partial[1]) != code:
        return None
    if code in TESTLIB_COMMON_REJECTIONS and "wrong " in message[: partial.start()]:
        return None
    return partial[1]


def take_file(path: Path) -> str | None:
    """Reads a file and removes it. Returns None if it does not exist."""
    if not path.exists():
        return None
    content = path.read_text()
    path.unlink()
    return content


def judge_output(
    programs: dict[str, AdaptedProgram], data: str, answer: str, feedback: Path
) -> _Judgement:
    """Runs the interactor and then, if that gives full points, the checker."""
    in_order = [programs[role] for role in ("interactor", "checker") if role in programs]
    if in_order[0].protocol == "kattis":
        return in_order[0].as_kattis(data, answer, feedback)
    # The other protocols want the output in a file. An interactor writes that file itself.
    output = feedback / "output"
    with output.open("wb") as file:
        if "interactor" not in programs:
            shutil.copyfileobj(sys.stdin.buffer, file)
    for program in in_order:
        if program.protocol == "kattis":
            os.dup2(os.open(output, os.O_RDONLY), sys.stdin.fileno())
            judgement = program.as_kattis(data, answer, feedback)
        elif program.protocol == "cms":
            judgement = program.as_cms(data, str(output), answer)
        else:
            judgement = program.as_testlib(data, str(output), answer)
        if judgement.share != 1:
            break
    output.unlink()
    return judgement


def apply_variant(programs: list[AdaptedProgram], data: str, flags: dict[str, str]) -> None:
    """Gives each program the arguments and the full points that it has on this test."""
    for place, program in enumerate(programs):
        settings = program.settings
        if "variant" in flags:
            number = int(flags["variant"])
        else:  # DOMjudge gives no test arguments of its own, so there the input tells
            digest = hashlib.sha256(Path(data).read_bytes()).hexdigest()
            number = settings["by_input"].get(digest, 0)
        settings["args"], settings["full_points"] = settings["variants"][number][place]


def validate_output(programs: dict[str, AdaptedProgram], arguments: list[str]) -> int:
    """Acts as the output validator, and returns its exit code."""
    data, answer, feedback = (os.path.abspath(path) for path in arguments[:3])
    flags = {}
    for argument in arguments[3:]:
        name, _, value = argument.partition("=")
        flags[name] = value
    apply_variant(list(programs.values()), data, flags)
    judgement = judge_output(programs, data, answer, Path(feedback))
    with open(Path(feedback, "judgemessage.txt"), "a", encoding="utf-8") as file:
        file.write(judgement.message[:LONGEST_MESSAGE])
    share = judgement.share
    if share is None or not 0 <= share <= 1 + ROUNDING_ERROR:
        sys.stderr.write(judgement.message)
        return FAILED
    if share < 1 - ROUNDING_ERROR:
        is_partial = share > 0 or judgement.is_accepted
        if not (is_partial and takes_partial_scores(flags)):
            return REJECTED
    write_score(min(share, 1), flags, Path(feedback))
    return ACCEPTED


def takes_partial_scores(flags: dict[str, str]) -> bool:
    if "strict" in flags:
        return False
    return any(flag in flags for flag in ("worth", "multiplier", "lenient"))


def write_score(share: float, flags: dict[str, str], feedback: Path) -> None:
    if (feedback / "nextpass.in").exists():  # only the last pass is scored
        return
    for flag, name in (("worth", "score.txt"), ("multiplier", "score_multiplier.txt")):
        if flag in flags:
            factor = float(flags[flag] or 1)
            (feedback / name).write_text(f"{share * factor!r}\n")


def validate_input(validators: list[AdaptedProgram], flags: list[str]) -> int:
    """Acts as the input validator, and returns its exit code."""
    stdin = sys.stdin.fileno()
    with tempfile.TemporaryFile() as data:
        # Standard input becomes a file, so that each validator can read it from the start.
        shutil.copyfileobj(sys.stdin.buffer, data)
        data.flush()
        os.dup2(data.fileno(), stdin)
        for validator in validators:
            needed_flag = validator.settings["only_with"]
            if needed_flag and needed_flag not in flags:
                continue
            os.lseek(stdin, 0, os.SEEK_SET)
            code, message = validator.run([])
            sys.stderr.write(message)
            success = ACCEPTED if validator.protocol == "kattis" else 0
            if code != success:
                return REJECTED
    return ACCEPTED


def pack(home: Path) -> None:
    """Makes `run` hold all that was built, since DOMjudge takes only that file of an interactor."""
    shutil.copyfile(home / "adapter.py", home / "__main__.py")
    (home / "run").unlink()
    archive = io.BytesIO()
    zipapp.create_archive(home, archive, interpreter="/usr/bin/env python3")
    write_executable(home / "run", archive.getvalue())


def serve(home: Path, arguments: list[str]) -> int:
    """Does what the arguments ask for with the programs in `home`, and returns the exit code."""
    entries = json.loads((home / "adapter.json").read_text(encoding="utf-8"))
    programs = {role: AdaptedProgram(home, role, settings) for role, settings in entries.items()}
    if arguments == ["--build"]:
        for program in programs.values():
            program.build()
        if "interactor" in programs:
            pack(home)
        return 0
    if all(role.startswith("validator") for role in programs):
        return validate_input(list(programs.values()), arguments)
    return validate_output(programs, arguments)


def main(arguments: list[str]) -> int:
    # Links are not resolved: BAPCtools builds in a folder of links into the package.
    here = Path(os.path.abspath(__file__)).parent
    for folder in (here, here.parent):
        if (folder / "adapter.json").exists():
            return serve(folder, arguments)
    # This is the packed `run`, away from its folder, so it unpacks itself.
    with tempfile.TemporaryDirectory() as home, zipfile.ZipFile(here) as archive:
        for name in archive.namelist():
            if not name.endswith("/"):
                write_executable(Path(home, name), archive.read(name))
        return serve(Path(home), arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

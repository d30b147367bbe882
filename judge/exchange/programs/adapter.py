"""Presents a problem's own programs as one ICPC/Kattis validator.

`adapter.json` says, for each, what it is for, which files it has, how to build and run it, and
which protocol it speaks. An output validator takes these further arguments:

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
from typing import IO, Any, Optional, Tuple

ACCEPTED, REJECTED, FAILED = 42, 43, 1
CheckResult = Tuple[Optional[float], str]
"""The part of a test's points that a program gives, or None if it failed, and its message."""


def write_executable(path: Path, content: bytes) -> None:
    # The mode is set as the file is made, since a sandbox may ignore `chmod`.
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    with open(os.open(path, os.O_WRONLY | os.O_CREAT, 0o755), "wb") as file:
        file.write(content)


class Program:
    def __init__(self, home: Path, role: str, settings: dict[str, Any]) -> None:
        self.folder = home / role
        self.settings = settings
        self.accepts_for_nothing = False

    def command(self, words: list[str]) -> list[str]:
        return [word.replace("{build}", str(self.folder)) for word in words]

    def build(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        for name, flat in self.settings["files"].items():
            write_executable(self.folder / name, (self.folder.parent / flat).read_bytes())
        attempts = map(self.command, self.settings["compile"])  # one for each standard
        if self.settings["compile"] and all(subprocess.call(a, cwd=self.folder) for a in attempts):
            raise SystemExit(FAILED)

    def run(self, arguments: list[str], stdout: IO[bytes] | None = None) -> tuple[int, str]:
        # The program shares our standard streams, and finds its files in its working folder.
        command = self.command(self.settings["run"]) + arguments + self.settings["args"]
        with tempfile.TemporaryDirectory() as work, tempfile.TemporaryFile() as stderr:
            for path in self.folder.iterdir():
                Path(work, path.name).symlink_to(path)
            code = subprocess.call(command, cwd=work, stdout=stdout, stderr=stderr)
            stderr.seek(0)
            said = stderr.read().decode(errors="replace")
        in_thread = self.settings["uncaught_in_thread"]
        return (-1 if in_thread and re.search(in_thread, said, re.M) else code), said

    def share_of(self, points: str, default: float = 1) -> float:
        """Returns the points as a share of `default`, unless the spec says what they are out of."""
        full = self.settings["full_points"]
        return float(points) / (default if full == 1 else full) if full else 1.0

    def as_testlib(self, data: str, output: str, answer: str) -> CheckResult:
        code, said = self.run([data, output, answer])
        partial = re.search(r"(?m)^partially correct \((\d+)\)", said)
        points = re.search(r"(?m)^points\s+([0-9.eE+-]+)", said)
        if partial and code in (1, 2, 4, 8):  # the message may quote the solution
            quoted = int(partial[1]) != code or (code < 3 and "wrong " in said[: partial.start()])
            partial = None if quoted else partial
        if partial:
            return self.share_of(partial[1], 100), said
        if code == 7 and points:
            return self.share_of(points[1]), said
        uncaught = self.settings["uncaught"]
        if code in (1, 2) and uncaught and not said.startswith("wrong "):
            return (None if re.search(uncaught, said, re.M) else 0.0), said
        return {0: 1.0, 1: 0.0, 2: 0.0, 4: 0.0, 8: 0.0}.get(code), said

    def as_cms(self, data: str, output: str, answer: str) -> CheckResult:
        with tempfile.TemporaryFile() as stdout:
            code, said = self.run([data, answer, output], stdout)
            stdout.seek(0)
            return (None if code else self.share_of(stdout.readline().decode())), said

    def as_kattis(self, data: str, answer: str, feedback: Path) -> CheckResult:
        code, said = self.run([data, answer, f"{feedback}/"])
        share = {ACCEPTED: 1.0, REJECTED: 0.0}.get(code)
        for name, read in (("score.txt", self.share_of), ("score_multiplier.txt", float)):
            if (feedback / name).exists():
                share = share and read((feedback / name).read_text())
                (feedback / name).unlink()
        self.accepts_for_nothing = code == ACCEPTED
        return share, said


def judge_output(
    programs: dict[str, Program], data: str, answer: str, feedback: Path
) -> CheckResult:
    output = feedback / "output"
    judging = [programs[role] for role in ("interactor", "checker") if role in programs]
    if judging[0].settings["protocol"] == "kattis":
        return judging[0].as_kattis(data, answer, feedback)
    with output.open("wb") as file:
        if "interactor" not in programs:
            shutil.copyfileobj(sys.stdin.buffer, file)
    for program in judging:
        if program.settings["protocol"] == "kattis":
            os.dup2(os.open(output, os.O_RDONLY), 0)
            share, said = program.as_kattis(data, answer, feedback)
        else:
            ask = program.as_cms if program.settings["protocol"] == "cms" else program.as_testlib
            share, said = ask(data, str(output), answer)
        if share != 1:
            break
    output.unlink()
    return share, said


def validate_input(validators: list[Program], arguments: list[str]) -> int:
    with tempfile.TemporaryFile() as data:
        shutil.copyfileobj(sys.stdin.buffer, data)
        data.flush()
        os.dup2(data.fileno(), 0)
        for validator in validators:
            if validator.settings["only_with"] not in (None, *arguments):
                continue
            os.lseek(0, 0, os.SEEK_SET)
            code, said = validator.run([])
            sys.stderr.write(said)
            if code != (ACCEPTED if validator.settings["protocol"] == "kattis" else 0):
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
    listed = json.loads((home / "adapter.json").read_text(encoding="utf-8"))
    programs = {role: Program(home, role, settings) for role, settings in listed.items()}
    if arguments == ["--build"]:
        for program in programs.values():
            program.build()
        if "interactor" in programs:
            pack(home)
        return 0
    if all(role.startswith("validator") for role in programs):
        return validate_input(list(programs.values()), arguments)
    data, answer, feedback = map(os.path.abspath, arguments[:3])
    flags = dict(each.partition("=")[::2] for each in arguments[3:])
    for place, program in enumerate(programs.values()):
        settings = program.settings
        # DOMjudge gives no test arguments of its own, so there the input tells.
        known = settings["by_input"].get(hashlib.sha256(Path(data).read_bytes()).hexdigest(), 0)
        variant = settings["variants"][int(flags.get("variant", known))]
        settings["args"], settings["full_points"] = variant[place]
    share, said = judge_output(programs, data, answer, Path(feedback))
    with open(Path(feedback, "judgemessage.txt"), "a", encoding="utf-8") as message:
        message.write(said[:10_000])
    if share is None or not 0 <= share <= 1 + 1e-9:
        sys.stderr.write(said)
        return FAILED
    is_partial = share > 0 or any(each.accepts_for_nothing for each in programs.values())
    takes_parts = flags.keys() & {"worth", "multiplier", "lenient"} and "strict" not in flags
    if not (share >= 1 - 1e-9 or (is_partial and takes_parts)):
        return REJECTED
    for flag, name in (("worth", "score.txt"), ("multiplier", "score_multiplier.txt")):
        if flag in flags and not Path(feedback, "nextpass.in").exists():
            Path(feedback, name).write_text(f"{min(share, 1) * float(flags[flag] or 1)!r}\n")
    return ACCEPTED


def main(arguments: list[str]) -> int:
    # Links are not resolved: BAPCtools builds in a folder of links into the package.
    here = Path(os.path.abspath(__file__)).parent
    for folder in (here, here.parent):
        if (folder / "adapter.json").exists():
            return serve(folder, arguments)
    with tempfile.TemporaryDirectory() as home, zipfile.ZipFile(here) as archive:
        for name in archive.namelist():
            if not name.endswith("/"):
                write_executable(Path(home, name), archive.read(name))
        return serve(Path(home), arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

"""What the benchmarks share: environments, and the timing of whole commands."""

import contextlib
import functools
import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

ROOT = Path(__file__).parents[1]
ENVIRONMENTS = Path(__file__).parent / ".envs"
SUM = "print(sum(map(int, input().split())))\n"

Words = Sequence[str | Path]


class Measured(NamedTuple):
    seconds: float
    peak_mib: float
    """Of the command's largest process."""
    stdout: str


class Server(NamedTuple):
    pid: int
    port: int


@functools.cache
def environment(name: str, *packages: str) -> Path:
    """The `bin` folder of a virtual environment that holds these packages and no others."""
    folder = ENVIRONMENTS / name
    if not folder.exists():
        bare = [] if packages else ["--without-pip"]
        subprocess.run([sys.executable, "-m", "venv", *bare, folder], check=True)
    if packages:
        install = [folder / "bin/python", "-m", "pip", "install", "-qq", *packages]
        subprocess.run(install, check=True)
    return folder / "bin"


class Bench:
    """A folder to work in, with a cache of its own and a clean `python3` first on the path."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.judge = environment("judge", str(ROOT)) / "judge"
        self.env = {
            "PATH": f"{environment('clean')}:{os.environ['PATH']}",
            "HOME": os.environ["HOME"],
            "XDG_CACHE_HOME": str(folder / "cache"),
            "LANG": "C.UTF-8",
        }

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def sums(self, name: str, count: int) -> None:
        for number in range(count):
            self.write(f"{name}/{number}.in", f"{number} 1\n")
            self.write(f"{name}/{number}.out", f"{number + 1}\n")

    def run(self, command: Words, codes: Sequence[int] = (0,)) -> Measured:
        with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
            started = time.perf_counter()
            process = subprocess.Popen(
                command, cwd=self.folder, env=self.env, stdout=stdout, stderr=stderr
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(status)
            stdout.seek(0)
            stderr.seek(0)
            if process.returncode not in codes:
                sys.exit(f"{command} failed:\n{stdout.read()[-2000:]}{stderr.read()[-2000:]}")
            return Measured(seconds, usage.ru_maxrss / 1024, stdout.read())

    @contextlib.contextmanager
    def serving(self, *arguments: str | Path) -> Iterator[Server]:
        """Runs `judge serve` on a free port."""
        command = [self.judge, "serve", "--port", "0", *arguments]
        with subprocess.Popen(
            command, cwd=self.folder, env=self.env, stdout=subprocess.PIPE, text=True
        ) as process:
            try:
                assert process.stdout
                addresses = (re.search(r"http://[\d.]+:(\d+)", line) for line in process.stdout)
                yield Server(process.pid, int(next(filter(None, addresses))[1]))
            finally:
                process.send_signal(signal.SIGINT)

    def side_by_side(
        self, commands: Sequence[Words], rounds: int, before: Callable[[], object] = lambda: None
    ) -> list[Measured]:
        """The median of each. They take turns, so that drift in the machine meets all alike."""
        runs: list[list[Measured]] = [[] for _ in commands]
        for _ in range(rounds):
            for command, own in zip(commands, runs, strict=True):
                before()
                own.append(self.run(command))
        return [statistics.median_low(own) for own in runs]


def show(headers: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print(tabulate(rows, headers, tablefmt="github", disable_numparse=True), flush=True)

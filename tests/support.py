"""Drives the real command in a temporary workspace."""

import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

from judge import Solution, Source, make_problem
from judge.cli.main import main
from judge.engine.limits import caps_for
from judge.model.limits import Limits

ROOT = Path(__file__).parents[1]
JUDGE = [sys.executable, "-m", "judge"]
SUM = "print(sum(map(int, input().split())))"
PAIR = "a, b = map(int, input().split())\n"
COUNTER = "import sys; print(sys.argv[-1], 1)"
"""A generator of pairs. With seed 0, the first number is that of the draw."""
SUM_CPP = """
#include <iostream>
int main() { long long a, b; std::cin >> a >> b; std::cout << a + b << "\\n"; }
"""


def need(*programs):
    """The first of these that is installed."""
    for program in filter(None, map(shutil.which, programs)):
        return program
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{programs[0]} is not installed")
    return None


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def burn(seconds):
    """Python that uses this much CPU time."""
    return f"import time\nwhile time.process_time() < {seconds}: sum(range(1000))\n"


def processes_with(word):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            if word.encode() in path.read_bytes():
                found.append(int(path.parent.name))
    return found


@contextlib.contextmanager
def started(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def busy_cores(per_core):
    count = per_core * len(os.sched_getaffinity(0))
    with contextlib.ExitStack() as stack:
        for _ in range(min(count, 64)):
            stack.enter_context(started([sys.executable, "-c", burn(60)]))
        yield


def python_command(engine, source, args=(), warm=True):
    """The command that runs this program in the sandbox, with time to spare."""
    program = engine.build(make_problem([("", "")]), Solution.of(Source(source, "python")))
    return program.command(caps_for(Limits(time_s=10)), args, warm)


class Workspace:
    def __init__(self, root):
        self.root = root
        self.command = None
        self.env = {}
        self.user = {}
        root.mkdir(parents=True, exist_ok=True)

    def write(self, name, content=""):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).encode() if content[:1] == "\n" else content.encode()
        path.write_bytes(content)
        return path

    def files(self, folder, files):
        for name, content in files.items():
            self.write(f"{folder}/{name}", content)
        return self.root / folder

    def problem(self, spec="", tests=None, solutions=None, beside=None, name="p"):
        """By default, the sum of two numbers with one test."""
        self.files(f"problems/{name}", {"problem.yaml": spec, **(beside or {})})
        self.files(f"solutions/{name}", solutions or {})
        for test, texts in ({"1": ("1 2\n", "3\n")} if tests is None else tests).items():
            for extension, text in zip(("in", "out"), texts, strict=False):
                self.write(f"testcases/{name}/{test}.{extension}", text)
        return self

    def copy_bundled(self, *names):
        for name in names:
            for part in ("problems", "solutions", "testcases"):
                shutil.copytree(ROOT / part / name, self.root / part / name)
        return self

    def snapshot(self):
        return {str(path): path.is_file() and path.read_bytes() for path in self.root.rglob("*")}

    def own_env(self):
        """`env`, with whatever `either_executor` withholds still withheld."""
        if "JUDGE_WITHHOLD" not in self.env:
            return self.env
        withheld = f"{os.environ.get('JUDGE_WITHHOLD', '')},{self.env['JUDGE_WITHHOLD']}"
        return {**self.env, "JUDGE_WITHHOLD": withheld}

    def options(self):
        return {"cwd": self.root, "env": {**os.environ, **self.own_env()}, **self.user}

    def start(self, *words, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return started(
            [*(self.command or JUDGE), *map(str, words)], **{**pipes, **self.options(), **options}
        )

    def judge(self, *words, code=0, stdin=""):
        """Calls `main`, unless `command` is set because the process is the point."""
        if self.command is None:
            done = self._call_main(list(map(str, words)), stdin)
        else:
            done = subprocess.run(
                [*self.command, *map(str, words)],
                input=stdin,
                capture_output=True,
                encoding="utf-8",
                timeout=240,
                **self.options(),
            )
        assert 'judge/cli/main.py"' not in done.stderr, done.stderr
        assert code is None or done.returncode == code, done.stdout + done.stderr
        return done

    def _call_main(self, words, stdin):
        streams = [
            io.TextIOWrapper(io.BytesIO(content), "utf-8", "backslashreplace", write_through=True)
            for content in (stdin.encode(), b"", b"")
        ]
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(self.root)
            patch.setattr(sys, "argv", ["__main__.py"])
            for name, stream in zip(("stdin", "stdout", "stderr"), streams, strict=True):
                patch.setattr(sys, name, stream)
            for name, value in self.own_env().items():
                patch.setenv(name, str(value))
            code = main(words)
        printed = (stream.buffer.getvalue().decode() for stream in streams[1:])
        return subprocess.CompletedProcess(words, code, *printed)

    def json(self, command, *words, code=None):
        done = self.judge(command, "--json", *words, code=code)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    def refusal(self, *words, stdin=""):
        """The message of a command that must exit 2 and change nothing."""
        before = self.snapshot()
        message = self.judge(*words, code=2, stdin=stdin).stderr
        assert self.snapshot() == before
        return message

    def submit(self, source, *words, name="sol.py", problem="p"):
        self.write(name, source)
        return self.json("submit", *words, "--", problem, name)["results"][0]

    def test(self, source, *words, **options):
        """The result of the first test."""
        result = self.submit(source, *words, **options)
        assert result["tests"], result["message"]
        return result["tests"][0]

    def verdicts(self, *words, code=None):
        """Of `judge run`, by solution."""
        results = self.json("run", *words, code=code)["results"]
        return {result["solution"]: result["verdict"] for result in results}

    def scores(self, *words):
        return {r["solution"]: r["score"] for r in self.json("run", *words, code=0)["results"]}

"""Prepares the workspaces of the contest benchmark, which hold no secret test and no generator."""

import json
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from benchmarks.contests_packages import copy_kattis_package, copy_polygon_package

_LIST = Path(__file__).with_name("contests.yaml")
_NOT_RUN = ("CE", "SKIP")


class Entry(NamedTuple):
    """A problem of contests.yaml."""

    repository: str
    commit: str
    path: str
    half: str
    wrong: list[str]
    format: str
    time_limit: float | None = None
    validator_args: str = ""

    @property
    def id(self) -> str:
        return Path(self.path).name


class CommandFailedError(Exception):
    """The judge ended without a result. The text is the start of its message."""


class Judge(NamedTuple):
    """The command under test, and the environment that it runs in."""

    program: Path
    env: Mapping[str, str]

    def run(self, workspace: Path, *words: str | Path) -> subprocess.CompletedProcess[str]:
        command = [self.program, "-C", workspace, *words]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, check=False)

    def document(self, workspace: Path, *words: str | Path) -> dict[str, Any]:
        """Returns the JSON of a command that ends with a result, be it good or bad."""
        done = self.run(workspace, *words, "--json")
        if done.returncode not in (0, 1) or not done.stdout:
            # A judge error on a test is told in the document alone.
            reason = last_words(done.stderr or done.stdout)
            raise CommandFailedError(f"exit code {done.returncode}: {reason}")
        return dict(json.loads(done.stdout))


class Prepared(NamedTuple):
    """A problem's folder of workspaces."""

    id: str
    folder: Path

    @property
    def imported(self) -> Path:
        """The workspace as `judge import` made it, with the format added."""
        return self.folder / "imported"

    @property
    def bare(self) -> Path:
        """The samples and the reference, with the limits and the way to check an output."""
        return self.folder / "bare"

    @property
    def setter(self) -> Path:
        """The bare workspace, with the format and the validators. Commands work on a copy."""
        return self.folder / "setter"

    @property
    def verdicts_file(self) -> Path:
        """Each wrong solution's verdict on the samples. It is written last of all."""
        return self.folder / "on-samples.json"

    def sample_verdicts(self) -> dict[str, str]:
        return dict(json.loads(self.verdicts_file.read_text()))

    def wrong_solutions(self) -> list[Path]:
        """Returns those that build and run on this machine."""
        verdicts = self.sample_verdicts()
        return [self.solution(name) for name in verdicts if verdicts[name] not in _NOT_RUN]

    def solution(self, name: str) -> Path:
        return self.imported / "solutions" / self.id / name

    def spec_in(self, workspace: Path) -> Path:
        return workspace / "problems" / self.id / "problem.yaml"


def last_words(stderr: str) -> str:
    return " ".join(stderr.split())[-300:]


def read_entries() -> list[Entry]:
    return [Entry(**fields) for fields in yaml.safe_load(_LIST.read_text())]


def prepare(entry: Entry, clones: Path, problem: Prepared, judge: Judge) -> None:
    """Makes the three workspaces anew, and builds their programs."""
    shutil.rmtree(problem.folder, ignore_errors=True)
    package = problem.folder / "package" / entry.id
    wrong_names = _copy_public_parts(entry, _package_of(entry, clones), package)
    problem.imported.mkdir()
    judge.document(problem.imported, "import", package)

    spec_path = problem.spec_in(problem.imported)
    spec = yaml.safe_load(spec_path.read_text()) | {"input": entry.format}
    if not spec.get("validator"):
        raise CommandFailedError("no validator was imported")
    spec_path.write_text(yaml.safe_dump(spec, sort_keys=False))
    _copy_with_reference_alone(problem, problem.setter, spec, without=("expect",))
    _copy_with_reference_alone(
        problem, problem.bare, spec, without=("expect", "input", "validator")
    )

    _check_setup(problem, spec["reference"], judge)
    verdicts = _verdicts_on_samples(wrong_names, problem, judge)
    problem.verdicts_file.write_text(json.dumps(verdicts, indent=2))


def refusal_of(data: bytes, problem: Prepared, judge: Judge) -> str:
    """Returns why the package's validators or the format refuse an input, or "" if none does."""
    # This workspace has no tests and no solutions, so `add-test` does nothing but validate.
    workspace = problem.folder / "validating"
    fresh_copy(problem.imported / "problems", workspace / "problems")
    shutil.rmtree(workspace / "testcases", ignore_errors=True)
    spec = yaml.safe_load(problem.spec_in(workspace).read_text())
    rules = {"input": spec["input"], "validator": spec["validator"], "raw": True}
    problem.spec_in(workspace).write_text(yaml.safe_dump(rules))
    (workspace / "input").write_bytes(data)
    (workspace / "output").write_text("0\n")
    files = ["--input", workspace / "input", "--output", workspace / "output"]
    done = judge.run(workspace, "add-test", problem.id, *files)
    if done.returncode == 0:
        return ""
    if "invalid input" not in done.stderr:
        raise CommandFailedError(f"the input could not be validated: {last_words(done.stderr)}")
    return last_words(done.stderr)


def fresh_copy(source: Path, target: Path) -> Path:
    shutil.rmtree(target, ignore_errors=True)
    return Path(shutil.copytree(source, target))


def _package_of(entry: Entry, clones: Path) -> Path:
    clone = clones / Path(entry.repository).name
    command = ["git", "-C", str(clone), "rev-parse", "HEAD"]
    head = subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()
    if head != entry.commit:
        sys.exit(f"{clone} must be a clone of GitHub's {entry.repository} at {entry.commit}")
    return clone / entry.path


def _copy_public_parts(entry: Entry, source: Path, package: Path) -> list[str]:
    """Makes a package without secrets. Returns the names that the wrong solutions have in it."""
    if (source / "problem.xml").exists():
        return copy_polygon_package(source, package, entry.wrong)
    return copy_kattis_package(source, package, entry.wrong, entry.time_limit, entry.validator_args)


def _copy_with_reference_alone(
    problem: Prepared, workspace: Path, spec: dict[str, Any], without: tuple[str, ...]
) -> None:
    shutil.copytree(problem.imported, workspace)
    solutions = workspace / "solutions" / problem.id
    shutil.rmtree(solutions)
    solutions.mkdir()
    reference = problem.solution(spec["reference"])
    if reference.is_dir():
        shutil.copytree(reference, solutions / reference.name)
    else:
        shutil.copy(reference, solutions)
    kept = {key: value for key, value in spec.items() if key not in without}
    problem.spec_in(workspace).write_text(yaml.safe_dump(kept, sort_keys=False))


def _check_setup(problem: Prepared, reference: str, judge: Judge) -> None:
    """Requires that the reference passes the samples, and that a sample counts as valid."""
    judged = judge.document(problem.bare, "submit", problem.id, problem.solution(reference))
    verdict = judged["results"][0]["verdict"]
    if verdict != "AC":
        raise CommandFailedError(f"the reference {reference} gets {verdict} on the samples")
    sample = min((problem.setter / "testcases" / problem.id).rglob("*.in"))
    # Polygon stores tests with CRLF. The judge reads that as LF, but `refusal_of` changes no byte.
    data = sample.read_bytes().replace(b"\r\n", b"\n")
    refusal = refusal_of(data, problem, judge)
    if refusal:
        raise CommandFailedError(f"a sample is refused: {refusal}")


def _verdicts_on_samples(names: list[str], problem: Prepared, judge: Judge) -> dict[str, str]:
    """Judges the wrong solutions. One that `import` left out, as for Python 2, gets SKIP."""
    verdicts = dict.fromkeys(names, "SKIP")
    imported = [path for path in map(problem.solution, verdicts) if path.exists()]
    if imported:
        judged = judge.document(problem.imported, "submit", problem.id, *imported, "--fail-fast")
        for result in judged["results"]:
            verdicts[Path(result["solution"]).name] = result["verdict"]
    return verdicts

"""Cuts a jury's package down to the parts that the contest benchmark may show to the judge."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

import yaml
from defusedxml import ElementTree

_PROGRAM_FOLDERS = (
    "input_validators",
    "input_format_validators",
    "output_validator",
    "output_validators",
    "submissions/accepted",
)
_SCORING_KEYS = ("type", "grading", "scoring")
_ACCEPTED_TAGS = ("main", "accepted")
_POLYGON_FILES = ("files/resources/file", "assets/checker/source", "assets/validators/*/source")


class _Sample(NamedTuple):
    """A Polygon sample's files. The answer need not exist, since `judge import` can make it."""

    input: Path
    answer: Path


def copy_kattis_package(
    source: Path, package: Path, wrong: Sequence[str], time_limit: float | None, validator_args: str
) -> list[str]:
    """Makes a pass-fail package of the samples, the validators and some solutions.

    Those are the accepted ones, and the files of `submissions/` that `wrong` lists. Returns the
    names that the wrong ones have in the new package.
    """
    samples = [path for path in (source / "data/sample").iterdir() if path.suffix != ".yaml"]
    for path in [*samples, *source.glob(".timelimit")]:
        _copy_file(path, package / path.relative_to(source))
    for path in wrong:
        target = (package / "submissions" / path).with_name(_stored_name(path))
        _copy_file(source / "submissions" / path, target)
    for name in _PROGRAM_FOLDERS:
        if (source / name).is_dir():
            shutil.copytree(source / name, package / name)

    spec = yaml.safe_load((source / "problem.yaml").read_text())
    pass_fail = {key: value for key, value in spec.items() if key not in _SCORING_KEYS}
    (package / "problem.yaml").write_text(yaml.safe_dump(pass_fail))
    if time_limit:
        (package / ".timelimit").write_text(f"{time_limit}\n")
    if validator_args:
        flags = {"input_validator_flags": validator_args}
        (package / "data/testdata.yaml").write_text(yaml.safe_dump(flags))
    return [_stored_name(path) for path in wrong]


def _stored_name(path: str) -> str:
    """Returns a name that keeps the jury's verdict, such as `wrong_answer-greedy.py`."""
    return path.replace("/", "-")


def copy_polygon_package(source: Path, package: Path, wrong: Sequence[str]) -> list[str]:
    """Makes a pass-fail package of the samples, the validators, the checker and some solutions.

    Those are the accepted ones, and the files of `solutions/` that `wrong` lists. Returns the names
    that the wrong ones have in the new package.
    """
    root: Element = ElementTree.fromstring((source / "problem.xml").read_bytes())
    for pattern in _POLYGON_FILES:
        for element in root.iterfind(pattern):
            path = element.attrib["path"]
            _copy_file(source / path, package / path)
    _keep_samples(root, source, package)
    names = _keep_solutions(root, source, package, wrong)
    _remove(root, "files", "executables")
    _remove(root, ".", "stresses")
    (package / "problem.xml").write_bytes(tostring(root))
    return names


def _keep_samples(root: Element, source: Path, package: Path) -> None:
    """Replaces the testsets with one that has the samples alone, and the same limits."""
    testset = Element("testset", name="tests")
    for limit in ("time-limit", "memory-limit"):
        testset.extend(root.findall(f"judging/testset[@name='tests']/{limit}"))
    tests = SubElement(testset, "tests")
    for number, sample in enumerate(_samples(root, source), 1):
        SubElement(tests, "test", method="manual", sample="true")
        _copy_file(sample.input, package / f"tests/{number:02}")
        if sample.answer.exists():
            _copy_file(sample.answer, package / f"tests/{number:02}.a")
    _remove(root, "judging", "testset")
    root.findall("judging")[0].append(testset)


def _samples(root: Element, source: Path) -> list[_Sample]:
    """Returns the samples of every testset, since some juries keep them in one of their own."""
    samples: list[_Sample] = []
    for testset in root.iterfind("judging/testset"):
        for number, test in enumerate(testset.iterfind("tests/test"), 1):
            if test.get("sample") != "true":
                continue
            data = source / (testset.findtext("input-path-pattern", "") % number)
            answer = source / (testset.findtext("answer-path-pattern", "") % number)
            if not data.exists():
                # A generated sample is stored only beside the statement.
                data = min(source.glob(f"statements/*/example.{len(samples) + 1:02}"))
                answer = data.with_name(f"{data.name}.a")
            samples.append(_Sample(data, answer))
    return samples


def _keep_solutions(root: Element, source: Path, package: Path, wrong: Sequence[str]) -> list[str]:
    """Copies the accepted and the listed solutions, and drops the others from the XML."""
    solutions = root.findall("assets/solutions")[0]
    stored_names = {}
    for solution in list(solutions):
        tag = solution.attrib["tag"]
        element = solution.findall("source")[0]
        path = Path(element.attrib["path"])
        if tag in _ACCEPTED_TAGS:
            _copy_file(source / path, package / path)
        elif path.name in wrong:
            # The name starts with the jury's verdict, spelt as for a Kattis package.
            stored = path.with_name(f"{tag.replace('-', '_')}-{path.name}")
            _copy_file(source / path, package / stored)
            element.set("path", stored.as_posix())
            stored_names[path.name] = stored.name
        else:
            solutions.remove(solution)
    return [stored_names[name] for name in wrong]


def _remove(root: Element, parent_path: str, tag: str) -> None:
    for parent in root.findall(parent_path):
        for child in parent.findall(tag):
            parent.remove(child)


def _copy_file(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)

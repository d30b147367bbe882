"""Reads `problem.yaml`."""

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import get_args

from judge.model.checking import Comparison, Mode, Override, Tolerance
from judge.model.errors import suggest
from judge.model.limits import LanguageLimits, Limits, Scale
from judge.model.names import is_clutter
from judge.model.problem import Problem
from judge.model.programs import NOWHERE, Helper, Protocol
from judge.model.text import shorten
from judge.model.units import MIB, parse_bytes, parse_number, parse_seconds
from judge.workspace import scoring_spec
from judge.workspace.nodes import Fields, Node

COMPARISON_KEYS = ("compare", "ignore_case", "tolerance")
KEYS = (
    *("format", "title", "source", "time_limit", "memory_limit", "output_limit"),
    *("language_limits", *COMPARISON_KEYS, "raw", "io", "checker", "interactor", "overrides"),
    *("interactive", "answers_optional", "supplied", "languages", "reference", "expect"),
    *("passes", "points", "scoring", "subtasks"),
    *("input", "validator", "generator", "generate", "about"),
)
ABOUT_KEYS = (
    *("name", "credits", "license", "rights_owner", "source"),
    *("uuid", "version", "keywords", "embargo_until"),
)
_MOST_GENERATED = 10_000
CHECKER_KEYS = ("program", "protocol", "args", "full_points", "time_limit")
VALIDATOR_KEYS = ("program", "protocol", "args", "tests", "time_limit")
OVERRIDE_KEYS = ("tests", *COMPARISON_KEYS, "args", "full_points")


def read_spec(root: Node, base: Problem, folder: Path, languages: Collection[str]) -> Problem:
    """Returns `base` with the spec's settings. Helper programs lie in `folder`."""
    spec = root.fields(KEYS)
    if spec.read("format", Node.text, "1") != "1":
        raise spec["format"].error("this judge reads only format 1", "Upgrade the judge.")
    defaults = Limits()
    files = spec.read("io", lambda node: node.fields(("input", "output", "streams_too")), Fields())
    comparison = _comparison(spec, Comparison())
    scoring = spec.read("scoring", scoring_spec.read_scoring, base.scoring.method)
    passes = spec.parse("passes", _passes, 1)

    def checker(node: Node) -> Helper | None:
        return _helper(node, folder, CHECKER_KEYS, "kattis" if passes > 1 else "testlib")

    problem = replace(
        base,
        title=spec.read("title", Node.text, ""),
        limits=Limits(
            spec.parse("time_limit", parse_seconds, defaults.time_s),
            spec.parse("memory_limit", parse_bytes, defaults.memory_bytes),
            spec.parse("output_limit", parse_bytes, defaults.output_bytes),
        ),
        language_limits=spec.read("language_limits", lambda node: _scales(node, languages), {}),
        credits=base.credits._replace(
            source=spec.read("source", Node.text, ""),
            about={
                key: node.plain()
                for key, node in spec.read(
                    "about", lambda n: n.fields(ABOUT_KEYS), Fields()
                ).items()
            },
        ),
        checking=base.checking._replace(
            comparison=comparison,
            answers_optional=spec.read("answers_optional", Node.boolean, bool(base.location.owner)),
            checker=spec.read("checker", checker, None),
            overrides=tuple(_override(node, comparison) for node in spec.entries("overrides")),
        ),
        test_files=base.test_files._replace(raw=spec.read("raw", Node.boolean, False)),
        task=base.task._replace(
            input_file=files.parse("input", _file_name, None),
            output_file=files.parse("output", _file_name, None),
            streams_too=files.read("streams_too", Node.boolean, False),
            is_marked_interactive=spec.read("interactive", Node.boolean, False),
            interactor=spec.read("interactor", checker, None),
            supplied=spec.read("supplied", lambda node: _beside(node, node.text(), folder), None),
            passes=passes,
        ),
        solution_rules=base.solution_rules._replace(
            languages={
                glob: node.choice(languages) for glob, node in spec.members("languages").items()
            },
            expect=spec.read("expect", scoring_spec.read_expectations, {}),
        ),
        scoring=base.scoring._replace(
            method=scoring,
            subtasks=spec.read(
                "subtasks", lambda node: scoring_spec.read_subtasks(node, scoring), ()
            ),
            points=spec.parse("points", parse_number, None),
        ),
        inputs=base.inputs._replace(
            format=spec.read("input", Node.excerpt, None),
            validators=tuple(
                _helper(node, folder, VALIDATOR_KEYS) for node in spec.entries("validator")
            ),
            generator=spec.read("generator", lambda node: _command(node, folder), None),
            generated=_generated_tests(spec.members("generate"), folder),
        ),
    )
    if passes > 1 and [each.protocol for each in problem.judging_programs] != ["kattis"]:
        fix = "Give a checker or an interactor of the kattis protocol, which hands on each input."
        raise spec["passes"].error("nothing starts the next pass", fix)
    if not problem.inputs.format and any(each.condition for each in problem.scoring.subtasks):
        fix = "Describe the input under 'input:'."
        raise spec["subtasks"].error("'require' needs the names of an input format", fix)
    if problem.task.interactor and files:
        raise spec["io"].error("an interactive problem has no named files", "Remove 'io'.")
    if (
        problem.task.interactor
        and problem.checking.checker
        and problem.task.interactor.protocol == "kattis"
    ):
        fix = "Remove 'checker': a Kattis interactor gives the verdict itself."
        raise spec["checker"].error("nothing is left for it to check", fix)
    return problem


def _passes(text: str) -> int:
    if not (re.fullmatch("[0-9]{1,4}", text) and 1 <= int(text) <= 1000):
        raise ValueError("Write a whole number from 1 to 1000.")
    return int(text)


def _comparison(fields: Fields, base: Comparison) -> Comparison:
    modes: tuple[Mode, ...] = get_args(Mode)
    comparison = Comparison(
        fields.read("compare", lambda node: node.choice(modes), base.mode),
        fields.read("ignore_case", Node.boolean, base.ignore_case),
        fields.read("tolerance", _tolerance, base.tolerance),
    )
    if comparison.tolerance and comparison.mode == "unordered-lines":
        node = fields.get("tolerance") or fields["compare"]
        raise node.error("unordered lines cannot have a tolerance", "Write a checker for that.")
    return comparison


def _tolerance(node: Node) -> Tolerance | None:
    if not isinstance(node.value, dict):
        if node.text() == "none":
            return None
        return Tolerance(node.parsed(parse_number), node.parsed(parse_number))
    fields = node.fields(Tolerance._fields)
    absolute, relative = (fields.parse(key, parse_number, 0.0) for key in ("absolute", "relative"))
    return Tolerance(absolute, relative, fields.read("exact_integers", Node.boolean, False))


def _scales(node: Node, languages: Collection[str]) -> dict[str, LanguageLimits]:
    scales = {}
    for language, entry in node.mapping().items():
        if language not in languages:
            raise entry.error("unknown language", suggest(language, languages))
        fields = entry.fields(("time", "memory"))
        scales[language] = LanguageLimits(
            fields.parse("time", lambda text: _scale(text, is_time=True), Scale()),
            fields.parse("memory", lambda text: _scale(text, is_time=False), Scale()),
        )
    return scales


def _scale(text: str, is_time: bool) -> Scale:
    """Reads `3x+2`, `3x`, `+2`, or a limit of its own such as `5s`."""
    match = re.fullmatch(r"(?:([0-9.]*)[x×*])?(?:(\+)?(.+))?", text.replace(" ", "").lower())
    try:
        if not match or not text.strip() or (match[1] is not None and match[3] and not match[2]):
            raise ValueError
        factor = parse_number(match[1] or "1") if match[1] is not None or match[2] else 0.0
        if match[3] in (None, "0"):
            extra = 0.0
        else:
            extra = parse_seconds(match[3]) if is_time else parse_bytes(match[3])
        if factor > 1000 or factor + extra / (1 if is_time else MIB) <= 0:
            raise ValueError
    except ValueError:
        raise ValueError("Write a factor, an addition or both, such as 2x, +1 or 3x+2.") from None
    return Scale(factor, extra)


def _file_name(text: str) -> str:
    if not re.fullmatch(r"[^/\0]{1,200}", text) or text in (".", ".."):
        raise ValueError("Write a plain file name, such as input.txt.")
    return text


def _beside(node: Node, name: str, folder: Path) -> Path:
    path = folder / name
    if not name or "\0" in name or len(name) > 250 or not path.exists():
        present = (each.name for each in folder.iterdir() if each.name != "problem.yaml")
        fix = suggest(name, present) or "Put the program beside the spec."
        raise node.error(f"there is no '{shorten(name)}' beside the spec", fix)
    return path


def _helper(node: Node, folder: Path, keys: tuple[str, ...], usual: Protocol = "testlib") -> Helper:
    if not isinstance(node.value, dict):
        return _in_its_protocol(_command(node, folder)._replace(protocol=usual))
    fields = node.fields(keys, required=["program"])
    program = fields["program"]
    path = NOWHERE / node.key if program.source else _beside(program, program.text(), folder)
    default = _in_its_protocol(Helper(path, usual, source=program.source))
    protocols: tuple[Protocol, ...] = get_args(Protocol)
    if node.key != "checker":
        protocols = ("testlib", "kattis")  # the other has only checkers
    return default._replace(
        protocol=fields.read("protocol", lambda each: each.choice(protocols), default.protocol),
        args=fields.read("args", _arguments, default.args),
        full_points=fields.parse("full_points", parse_number, default.full_points),
        time_s=fields.parse("time_limit", parse_seconds, default.time_s),
        tests=fields.read("tests", Node.texts, default.tests),
        is_protocol_stated="protocol" in fields,
    )


def _in_its_protocol(helper: Helper) -> Helper:
    return helper._replace(protocol="kattis") if helper.path.suffix == ".ctd" else helper


def _arguments(node: Node) -> tuple[str, ...]:
    import shlex

    words = node.texts() if isinstance(node.value, list) else tuple(node.parsed(shlex.split))
    if any("\0" in word for word in words):
        raise node.error("holds a NUL character", "Remove it.")
    return words


def _command(node: Node, folder: Path) -> Helper:
    """Reads a program with its arguments. No shell sees them."""
    if node.source:
        return Helper(NOWHERE / node.key, source=node.source)
    if isinstance(node.value, str) and node.value and os.path.exists(folder / node.value):
        return Helper(folder / node.value)
    program, *arguments = _arguments(node) or [""]
    return Helper(_beside(node, program, folder), args=tuple(arguments))


def _override(node: Node, base: Comparison) -> Override:
    fields = node.fields(OVERRIDE_KEYS, required=["tests"])
    return Override(
        fields["tests"].texts(),
        _comparison(fields, base),
        fields.read("args", _arguments, None),
        fields.parse("full_points", parse_number, None),
    )


def is_test_name(name: str) -> bool:
    """Says whether a test stored under this name lies in its folder and is found there again."""
    parts = name.split("/")
    return (
        name.isprintable()
        and str(PurePosixPath(name)) == name
        and parts[0] != "generated"
        and all(part and len(part.encode()) < 200 and not is_clutter(part) for part in parts)
    )


def _generated_tests(entries: dict[str, Node], folder: Path) -> dict[str, Helper]:
    tests: dict[str, Helper] = {}
    for pattern, node in entries.items():
        command = _command(node, folder)
        for name, number in _expanded(pattern, node):
            if not is_test_name(name):
                raise node.error("not a usable test name", "Write a name such as large/1.")
            if name in tests or len(tests) == _MOST_GENERATED:
                what = f"'{name}' is listed twice" if name in tests else "over 10,000 tests"
                raise node.error(what, "Correct the ranges.")
            args = (each.replace("{}", number) if number else each for each in command.args)
            tests[name] = command._replace(args=tuple(args))
    return tests


def _expanded(pattern: str, node: Node) -> Iterator[tuple[str, str]]:
    """Yields the names that `r/{01..20}` stands for, each with its number."""
    found = re.search(r"\{([0-9]{1,9})\.\.([0-9]{1,9})\}", pattern)
    if found is None:
        yield pattern, ""
        return
    before, after = pattern[: found.start()], pattern[found.end() :]
    if int(found[1]) > int(found[2]) or re.search(r"\{[0-9]+\.\.", after):
        raise node.error("not a usable range", "Write one range, the lower end first: r/{1..20}.")
    for number in range(int(found[1]), int(found[2]) + 1):
        yield f"{before}{number:0{len(found[1])}}{after}", str(number)

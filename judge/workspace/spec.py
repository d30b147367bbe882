"""Reads `problem.yaml`, with one function for each group of a `Problem`'s settings.

`scoring_spec` reads the keys about scores, `program_spec` those that name programs, and
`function_spec` those about a function.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path
from typing import get_args

from judge.model.checking import Checking, Comparison, Mode, Override, Tolerance
from judge.model.errors import suggest
from judge.model.limits import LanguageLimits, Limits, Scale
from judge.model.problem import Credits, Inputs, Problem, Scoring, SolutionRules, Task
from judge.model.programs import Helper, Protocol
from judge.model.units import MIB, parse_bytes, parse_number, parse_seconds
from judge.workspace import function_spec, program_spec, scoring_spec
from judge.workspace.nodes import Fields, Node
from judge.workspace.program_spec import CHECKER_KEYS, VALIDATOR_KEYS

COMPARISON_KEYS = ("compare", "ignore_case", "tolerance", "extract")
KEYS = (
    *("format", "title", "source", "time_limit", "memory_limit", "output_limit"),
    *("language_limits", *COMPARISON_KEYS, "raw", "io", "checker", "interactor", "overrides"),
    *("interactive", "answers_optional", "supplied", "languages", "reference", "expect"),
    *("passes", *function_spec.KEYS, "points", "scoring", "subtasks"),
    *("input", "validator", "generator", "generate", "about"),
)
ABOUT_KEYS = (
    *("name", "credits", "license", "rights_owner", "source"),
    *("uuid", "version", "keywords", "embargo_until"),
)
OVERRIDE_KEYS = ("tests", *COMPARISON_KEYS, "args", "full_points")
_IO_KEYS = ("input", "output", "streams_too")
_MOST_PASSES = 1000
_LARGEST_FACTOR = 1000
_SCALE = r"(?:(?P<factor>[0-9.]*)[x×*])?(?:(?P<plus>\+)?(?P<amount>.+))?"
_HOW_TO_SCALE = "Write a factor, an addition or both, such as 2x, +1 or 3x+2."


def read_spec(root: Node, base: Problem, folder: Path, languages: Collection[str]) -> Problem:
    """Returns `base` with the spec's settings. The problem's own programs lie in `folder`."""
    spec = root.fields(KEYS)
    if spec.read("format", Node.text, "1") != "1":
        raise spec["format"].error("this judge reads only format 1", "Upgrade the judge.")
    problem = replace(
        base,
        title=spec.read("title", Node.text, ""),
        limits=_limits(spec),
        language_limits=_language_limits(spec, languages),
        credits=_credits(spec),
        checking=_checking(spec, base, folder),
        test_files=base.test_files._replace(raw=spec.read("raw", Node.boolean, default=False)),
        task=_task(spec, folder),
        solution_rules=_solution_rules(spec, languages),
        scoring=_scoring(spec),
        inputs=_inputs(spec, folder),
    )
    _refuse_contradictions(problem, spec)
    return problem


def _limits(spec: Fields) -> Limits:
    default = Limits()
    return Limits(
        time_s=spec.parse("time_limit", parse_seconds, default.time_s),
        memory_bytes=spec.parse("memory_limit", parse_bytes, default.memory_bytes),
        output_bytes=spec.parse("output_limit", parse_bytes, default.output_bytes),
    )


def _language_limits(spec: Fields, languages: Collection[str]) -> dict[str, LanguageLimits]:
    limits = {}
    for language, entry in spec.members("language_limits").items():
        if language not in languages:
            raise entry.error("unknown language", suggest(language, languages))
        fields = entry.fields(("time", "memory"))
        limits[language] = LanguageLimits(
            time=fields.parse("time", lambda text: _scale(text, parse_seconds, unit=1), Scale()),
            memory=fields.parse("memory", lambda text: _scale(text, parse_bytes, MIB), Scale()),
        )
    return limits


def _credits(spec: Fields) -> Credits:
    return Credits(
        source=spec.read("source", Node.text, ""),
        about={key: node.plain() for key, node in spec.section("about", ABOUT_KEYS).items()},
    )


def _checking(spec: Fields, base: Problem, folder: Path) -> Checking:
    comparison = _comparison(spec, Comparison())
    # The tests that are found near a loose source file are often only inputs.
    is_loose_source = base.location.owner is not None
    return base.checking._replace(
        comparison=comparison,
        answers_optional=spec.read("answers_optional", Node.boolean, default=is_loose_source),
        checker=_judging_program(spec, "checker", folder),
        overrides=tuple(_override(node, comparison) for node in spec.entries("overrides")),
    )


def _task(spec: Fields, folder: Path) -> Task:
    def supplied(node: Node) -> Path:
        return program_spec.path_beside_spec(node, node.text(), folder)

    io = spec.section("io", _IO_KEYS)
    return Task(
        input_file=io.parse("input", _file_name, None),
        output_file=io.parse("output", _file_name, None),
        streams_too=io.read("streams_too", Node.boolean, default=False),
        is_marked_interactive=spec.read("interactive", Node.boolean, default=False),
        interactor=_judging_program(spec, "interactor", folder),
        supplied=spec.read("supplied", supplied, None),
        passes=spec.parse("passes", _passes, 1),
        function=function_spec.read_function(spec, folder),
    )


def _solution_rules(spec: Fields, languages: Collection[str]) -> SolutionRules:
    """Leaves out `reference`, which can be read only once the solutions have been listed."""
    by_glob = spec.members("languages")
    return SolutionRules(
        languages={glob: node.choice(languages) for glob, node in by_glob.items()},
        expect=spec.read("expect", scoring_spec.read_expectations, {}),
    )


def _scoring(spec: Fields) -> Scoring:
    method = spec.read("scoring", scoring_spec.read_scoring, Scoring().method)
    return Scoring(
        method=method,
        subtasks=spec.read("subtasks", lambda node: scoring_spec.read_subtasks(node, method), ()),
        points=spec.parse("points", parse_number, None),
    )


def _inputs(spec: Fields, folder: Path) -> Inputs:
    return Inputs(
        format=spec.read("input", Node.excerpt, None),
        validators=tuple(
            program_spec.read_helper(node, folder, VALIDATOR_KEYS, default_protocol="testlib")
            for node in spec.entries("validator")
        ),
        generator=spec.read("generator", lambda n: program_spec.read_command(n, folder), None),
        generated=program_spec.read_generated_tests(spec.members("generate"), folder),
    )


def _refuse_contradictions(problem: Problem, spec: Fields) -> None:
    """Raises UsageError for keys that are each valid, but do not go together."""
    protocols = [program.protocol for program in problem.judging_programs]
    if problem.task.is_multi_pass and protocols != ["kattis"]:
        fix = "Give a checker or an interactor of the kattis protocol, which hands on each input."
        raise spec["passes"].error("nothing starts the next pass", fix)
    has_conditions = any(subtask.condition for subtask in problem.scoring.subtasks)
    if has_conditions and not problem.inputs.format:
        fix = "Describe the input under 'input:'."
        raise spec["subtasks"].error("'require' needs the names of an input format", fix)
    interactor = problem.task.interactor
    if interactor and spec.section("io", _IO_KEYS):
        raise spec["io"].error("an interactive problem has no named files", "Remove 'io'.")
    if interactor and interactor.protocol == "kattis" and problem.checking.checker:
        fix = "Remove 'checker': a Kattis interactor gives the verdict itself."
        raise spec["checker"].error("nothing is left for it to check", fix)


def _judging_program(spec: Fields, key: str, folder: Path) -> Helper | None:
    """Reads the checker or the interactor. Only Kattis's protocol can start another pass."""
    if key not in spec:
        return None
    default_protocol: Protocol = "kattis" if spec.parse("passes", _passes, 1) > 1 else "testlib"
    return program_spec.read_helper(spec[key], folder, CHECKER_KEYS, default_protocol)


def _passes(text: str) -> int:
    if not (re.fullmatch("[0-9]{1,4}", text) and 1 <= int(text) <= _MOST_PASSES):
        raise ValueError(f"Write a whole number from 1 to {_MOST_PASSES}.")
    return int(text)


def _comparison(fields: Fields, base: Comparison) -> Comparison:
    """Reads the `COMPARISON_KEYS` of a spec or of an override, with defaults from `base`."""
    modes: tuple[Mode, ...] = get_args(Mode)
    comparison = Comparison(
        fields.read("compare", lambda node: node.choice(modes), base.mode),
        fields.read("ignore_case", Node.boolean, base.ignore_case),
        fields.read("tolerance", _tolerance, base.tolerance),
        fields.parse("extract", _regex, base.extract),
    )
    if comparison.tolerance and comparison.mode == "unordered-lines":
        node = fields.get("tolerance") or fields["compare"]
        raise node.error("unordered lines cannot have a tolerance", "Write a checker for that.")
    return comparison


def _regex(text: str) -> str:
    try:
        re.compile(text)
    except (re.error, RecursionError, OverflowError) as error:
        raise ValueError(f"Write a regular expression in single quotes: {error}.") from None
    return text


def _tolerance(node: Node) -> Tolerance | None:
    """Reads `none`, one number for both kinds of error, or a mapping that sets them apart."""
    if isinstance(node.value, dict):
        fields = node.fields(Tolerance._fields)
        return Tolerance(
            absolute=fields.parse("absolute", parse_number, 0.0),
            relative=fields.parse("relative", parse_number, 0.0),
            exact_integers=fields.read("exact_integers", Node.boolean, default=False),
        )
    if node.text() == "none":
        return None
    allowed_error = node.parsed(parse_number)
    return Tolerance(absolute=allowed_error, relative=allowed_error)


def _override(node: Node, base: Comparison) -> Override:
    fields = node.fields(OVERRIDE_KEYS, required=["tests"])
    return Override(
        tests=fields["tests"].texts(),
        comparison=_comparison(fields, base),
        args=fields.read("args", program_spec.read_arguments, None),
        full_points=fields.parse("full_points", parse_number, None),
    )


def _scale(text: str, parse_amount: Callable[[str], float], unit: int) -> Scale:
    """Reads `3x+2`, `3x`, `+2`, or a limit of its own such as `5s`, which has the factor 0.

    `unit` is one second or one MiB. It serves only to refuse a scale that leaves no limit at all.
    """
    match = re.fullmatch(_SCALE, text.replace(" ", "").lower())
    if not match or not text.strip():
        raise ValueError(_HOW_TO_SCALE)
    has_factor = match["factor"] is not None
    if has_factor and match["amount"] and not match["plus"]:  # as in `3x2`
        raise ValueError(_HOW_TO_SCALE)
    try:
        factor = parse_number(match["factor"] or "1") if has_factor or match["plus"] else 0.0
        extra = 0.0 if match["amount"] in (None, "0") else parse_amount(match["amount"])
    except ValueError:
        raise ValueError(_HOW_TO_SCALE) from None
    if factor > _LARGEST_FACTOR or factor + extra / unit <= 0:
        raise ValueError(_HOW_TO_SCALE)
    return Scale(factor, extra)


def _file_name(text: str) -> str:
    if not re.fullmatch(r"[^/\0]{1,200}", text) or text in (".", ".."):
        raise ValueError("Write a plain file name, such as input.txt.")
    return text

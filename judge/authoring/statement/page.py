"""Renders statements as one HTML page, which needs no other file and runs no script."""

import base64
import re
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from judge.authoring.statement import markdown
from judge.authoring.statement.labels import Labels, labels_in
from judge.authoring.statement.markdown import DEFAULT_LANGUAGE, IMAGE_TYPES, Statement
from judge.authoring.statement.mathml import as_mathml
from judge.authoring.statement.samples import StatementSample, samples_of
from judge.engine.engine import Engine
from judge.model.errors import UsageError, suggest
from judge.model.names import letter_at
from judge.model.problem import Problem, Subtask
from judge.model.units import format_bytes, format_score, format_seconds

STYLE_SHEET = Path(__file__).with_name("statement.css")
"""The look of an element of the class `statement`, for any page that holds one."""

_SAMPLE_MARKER = r"<p>\{\{(nextsample|remainingsamples)\}\}</p>"
"""A paragraph that asks for samples. The group is the marker's name."""


class NumberedSample(NamedTuple):
    """A sample, with the number that its caption shows."""

    number: int
    sample: StatementSample


class TemplateValues(NamedTuple):
    """What `page.html` shows of one problem."""

    letter: str
    statement: Statement
    words: Labels
    time: str
    memory: str
    files: tuple[str | None, str | None]
    """The names of the input file and the output file, if the problem has them."""
    parts: list[Markup | NumberedSample]
    subtasks: tuple[Subtask, ...]


def page(engine: Engine, problems: Sequence[Problem], language: str | None) -> bytes:
    """Returns the page of one statement, or of several as a booklet with letters."""
    is_booklet = len(problems) > 1
    entries = [
        template_values(engine, problem, position if is_booklet else None, language)
        for position, problem in enumerate(problems)
    ]
    return render(entries)


def template_values(
    engine: Engine, problem: Problem, position: int | None, language: str | None
) -> TemplateValues:
    """Returns the template's values for one problem. In a booklet, `position` gives its letter."""
    return _values(engine, problem, _choose_statement(problem, language), position)


def article(engine: Engine, problem: Problem, position: int) -> tuple[str, Markup]:
    """Returns a problem's title, and its statement as an element for another page.

    A problem that has no statement in Markdown still shows its limits and its samples.
    """
    if markdown.statements_of(problem):
        statement = _choose_statement(problem, language=None)
    else:
        statement = Statement(problem.folder, DEFAULT_LANGUAGE, problem.title or problem.id, "")
    values = _values(engine, problem, statement, position)
    return statement.title, Markup(_template("article.html").render(problem=values))


def _values(
    engine: Engine, problem: Problem, statement: Statement, position: int | None
) -> TemplateValues:
    for warning in statement.warnings:
        engine.warn(f"{problem.id}: {warning}")
    body = _as_html(statement, str(position or 0), engine.warn)
    samples = list(samples_of(engine, problem).values())
    return TemplateValues(
        letter="" if position is None else letter_at(position),
        statement=statement,
        words=labels_in(statement.language),
        time=format_seconds(problem.limits.time_s),
        memory=format_bytes(problem.limits.memory_bytes),
        files=(problem.task.input_file, problem.task.output_file),
        parts=_with_samples(body, samples),
        subtasks=tuple(subtask for subtask in problem.scoring.subtasks if subtask.points),
    )


def render(entries: Sequence[TemplateValues], title: str = "") -> bytes:
    """Returns the page that holds these entries."""
    return _template("page.html").render(problems=entries, title=title).encode()


def _template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(STYLE_SHEET.parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    # A dialogue's turn is a run of lines that start with the same mark.
    environment.filters["turns"] = lambda lines: groupby(lines, lambda line: line[:1])
    environment.filters["score"] = format_score
    return environment.get_template(name)


def _choose_statement(problem: Problem, language: str | None) -> Statement:
    """Returns the statement in this language. If none is asked for, in English or else in any."""
    statements = markdown.statements_of(problem)
    if not statements:
        reason = "no statement"
        if markdown.in_package(problem, "tex"):
            reason = "its statement is in LaTeX, which only export keeps"
        raise UsageError(f"{problem.id}: {reason}", "Write statement.md.", problem.folder)
    if not language:
        return statements.get(DEFAULT_LANGUAGE) or next(iter(statements.values()))
    if language not in statements:
        fix = f"Write statement.{language}.md. {suggest(language, statements)}".strip()
        raise UsageError(f"{problem.id} has no statement in '{language}'", fix)
    return statements[language]


def _as_html(statement: Statement, document_id: str, warn: Callable[[str], None]) -> str:
    """Renders a statement's body. `document_id` keeps the footnotes of a booklet's parts apart."""

    def render_formula(renderer: Any, tokens: Any, index: int, *rest: object) -> str:
        token = tokens[index]
        return as_mathml(token.content, warn, is_block=token.type != "math_inline")

    def render_image(renderer: Any, tokens: Any, index: int, *rest: object) -> Any:
        attributes = tokens[index].attrs
        attributes["src"] = _data_url(statement.image(attributes["src"]))
        return type(renderer).image(renderer, tokens, index, *rest)

    parser = markdown.parser()
    parser.add_render_rule("image", render_image)
    for token_type in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(token_type, render_formula)
    return str(parser.render(statement.body, {"docId": document_id}))


def _data_url(image: Path) -> str:
    image_type = IMAGE_TYPES[image.resolve().suffix.lower()]
    return f"data:image/{image_type};base64,{base64.b64encode(image.read_bytes()).decode()}"


def _with_samples(body: str, samples: list[StatementSample]) -> list[Markup | NumberedSample]:
    """Returns pieces of HTML and numbered samples, which stand at their markers or at the end."""
    unplaced = [NumberedSample(number, sample) for number, sample in enumerate(samples, start=1)]
    parts: list[Markup | NumberedSample] = []
    position = 0
    for marker in re.finditer(_SAMPLE_MARKER, body):
        parts.append(Markup(body[position : marker.start()]))
        position = marker.end()
        count = 1 if marker[1] == "nextsample" else len(unplaced)
        parts += unplaced[:count]
        del unplaced[:count]
    return [*parts, Markup(body[position:]), *unplaced]

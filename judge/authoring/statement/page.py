"""Statements as one page that needs no other file, and runs no script."""

import base64
import html
import re
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import jinja2
from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from judge.authoring.statement import markdown
from judge.authoring.statement.markdown import IMAGE_TYPES, Statement
from judge.authoring.statement.samples import Sample, samples_of
from judge.engine.engine import Engine
from judge.model.errors import UsageError, suggest
from judge.model.problem import Problem
from judge.model.units import format_bytes, format_seconds

_HERE = Path(__file__).parent
_WORDS = {
    "en": "Problem|Time limit|Memory limit|Sample|Input|Output",
    "de": "Aufgabe|Zeitlimit|Speicherlimit|Beispiel|Eingabe|Ausgabe",
    "es": "Problema|Límite de tiempo|Límite de memoria|Ejemplo|Entrada|Salida",
    "fr": "Problème|Limite de temps|Limite de mémoire|Exemple|Entrée|Sortie",
    "ja": "問題|実行時間制限|メモリ制限|例|入力|出力",
    "ko": "문제|시간 제한|메모리 제한|예제|입력|출력",
    "pt": "Problema|Limite de tempo|Limite de memória|Exemplo|Entrada|Saída",
    "ru": "Задача|Ограничение времени|Ограничение памяти|Пример|Ввод|Вывод",
    "zh": "题目|时间限制|内存限制|样例|输入|输出",
}
_ENVIRONMENTS = {
    "align",
    "array",
    "cases",
    "split",
    *(f"{x}matrix" for x in (*"pbBvV", "small", "")),
}
_SAMPLE_MARK = r"<p>\{\{(nextsample|remainingsamples)\}\}</p>"


def _as_mathml(tex: str, is_block: bool, warn: Callable[[str], None]) -> str:
    known = re.sub(r"(?<=\{)(aligned|gathered|gather\*?)(?=\})", "align*", tex)
    if strange := set(re.findall(r"\\begin\{(\w+)", known)) - _ENVIRONMENTS:
        warn(f"the formula ${tex[:60]}$ has the unknown environment {min(strange)}")
    try:
        math = convert_to_element(known, display="block" if is_block else "inline")
    except Exception:  # the library has no one class for its errors
        warn(f"cannot read the formula ${tex[:60]}$, so it is shown as written")
        return f"<code>{html.escape(tex)}</code>"
    # The library leaves characters as references, and passes any text and attribute through.
    for element in math.iter():
        element.text = element.text and re.sub(
            r"&#\w+;", lambda m: html.unescape(m[0]), element.text
        )
        element.attrib = {k: v for k, v in element.attrib.items() if k not in ("href", "style")}
        if re.fullmatch(r"\\[a-zA-Z]+", element.text or ""):
            warn(f"the formula ${tex[:60]}$ has the unknown command {element.text}")
    return ElementTree.tostring(math, encoding="unicode")


def _as_html(statement: Statement, number: int, warn: Callable[[str], None]) -> str:
    def formula(_: object, tokens: Any, index: int, *rest: object) -> str:
        return _as_mathml(tokens[index].content, tokens[index].type != "math_inline", warn)

    def image(renderer: Any, tokens: Any, index: int, *rest: object) -> Any:
        path = statement.image(tokens[index].attrs["src"])
        kind, content = IMAGE_TYPES[path.resolve().suffix.lower()], path.read_bytes()
        tokens[index].attrs["src"] = (
            f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
        )
        return type(renderer).image(renderer, tokens, index, *rest)

    parser = markdown.parser()
    parser.add_render_rule("image", image)
    for kind in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(kind, formula)
    return str(parser.render(statement.body, {"docId": str(number)}))


def _chosen(problem: Problem, language: str | None) -> Statement:
    found = markdown.statements_of(problem)
    if not found:
        is_latex = markdown.in_package(problem, "tex")
        what = "its statement is in LaTeX, which only export keeps" if is_latex else "no statement"
        raise UsageError(f"{problem.id}: {what}", "Write statement.md.", problem.folder)
    if language and language not in found:
        fix = f"Write statement.{language}.md. {suggest(language, found)}".strip()
        raise UsageError(f"{problem.id} has no statement in '{language}'", fix)
    return found.get(language or "en") or next(iter(found.values()))


def _parts(body: str, samples: list[Sample]) -> list[object]:
    """Returns pieces of HTML, and numbered samples: where the text asks for them, or else last."""
    waiting = list(enumerate(samples, 1))
    parts: list[object] = []
    for place, piece in enumerate([*re.split(_SAMPLE_MARK, body), "remainingsamples"]):
        count = 1 if piece == "nextsample" else len(waiting)
        parts += waiting[:count] if place % 2 else [Markup(piece)]
        del waiting[: count * (place % 2)]
    return parts


def _letter(number: int) -> str:
    return (_letter(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)


def entry(
    engine: Engine, problem: Problem, position: int | None, language: str | None
) -> dict[str, object]:
    """Returns the template's values for one problem. In a booklet, `position` gives its letter."""
    statement = _chosen(problem, language)
    body = _as_html(statement, position or 0, engine.warn)
    return {
        "letter": "" if position is None else _letter(position),
        "statement": statement,
        "words": _WORDS.get(statement.language.split("-")[0], _WORDS["en"]).split("|"),
        "time": format_seconds(problem.limits.time_s),
        "memory": format_bytes(problem.limits.memory_bytes),
        "files": (problem.task.input_file, problem.task.output_file),
        "parts": _parts(body, [*samples_of(engine, problem).values()]),
    }


def page(engine: Engine, problems: Sequence[Problem], language: str | None) -> bytes:
    """Returns one statement, or several as a booklet with letters."""
    positions = range(len(problems)) if len(problems) > 1 else [None]
    pairs = zip(problems, positions, strict=True)
    return render([entry(engine, problem, position, language) for problem, position in pairs])


def render(entries: Sequence[dict[str, object]], title: str = "") -> bytes:
    """Returns the page that holds these entries."""
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters["turns"] = lambda lines: groupby(lines, lambda line: line[:1])
    template = environment.from_string((_HERE / "page.html").read_text(encoding="utf-8"))
    return template.render(problems=entries, title=title).encode()

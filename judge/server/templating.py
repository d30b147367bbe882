"""The templates of the pages, and the files that those load."""

from datetime import datetime
from functools import cache
from pathlib import Path
from urllib.parse import quote

import jinja2

from judge.app.hosting.problems import STYLE_SHEET
from judge.contest.times import format_duration
from judge.model.units import format_score, format_seconds
from judge.report.html import TEMPLATES as REPORT_TEMPLATES
from judge.report.html import evidence_sections, page_environment

_FOLDER = Path(__file__).parent
_STYLE_SHEETS = (REPORT_TEMPLATES / "base.css", STYLE_SHEET, _FOLDER / "static" / "server.css")


@cache
def template(name: str) -> jinja2.Template:
    return _environment().get_template(name)


@cache
def _environment() -> jinja2.Environment:
    environment = page_environment(_FOLDER / "templates")
    environment.filters |= {
        "duration": format_duration,
        "local_time": _local_time,
        "path": _path_segment,
        "score": _rounded_score,
        "seconds": format_seconds,
        "sections": evidence_sections,
    }
    return environment


def _local_time(moment: float) -> str:
    return datetime.fromtimestamp(moment).astimezone().strftime("%Y-%m-%d %H:%M %Z")


def _path_segment(text: str) -> str:
    return quote(text, safe="")


def _rounded_score(score: float) -> str:
    return format_score(round(score, 2))


@cache
def style_sheet() -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in _STYLE_SHEETS)


@cache
def script() -> str:
    return (_FOLDER / "static" / "pages.js").read_text(encoding="utf-8")

"""Finds and parses a problem's statements."""

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from judge.authoring.statement.spellings import respelt
from judge.model.errors import UsageError
from judge.model.problem import Problem
from judge.workspace import text

IMAGE_TYPES = {
    ".png": "png",
    ".jpg": "jpeg",
    ".jpeg": "jpeg",
    ".gif": "gif",
    ".svg": "svg+xml",
    ".webp": "webp",
}
"""For each extension that an image may have, the part of its media type after `image/`."""
DEFAULT_LANGUAGE = "en"

_LANGUAGE_SUFFIX = r"(?:\.([a-z]{2,3}(?:-\w+)?))?"
"""An optional part of a file's name, such as `.de` or `.pt-BR`. The group is the language."""
_TITLE = r"\A\s*#[ \t]+(.*?)[ \t#]*(?:\n+|\Z)"
"""A top-level heading at the very start. The group is its text."""
_URL_START = r"[a-zA-Z+]+:|//"
_SHOWN_ADDRESS = 80


def parser() -> MarkdownIt:
    """Returns a CommonMark parser with tables, formulas and footnotes. Raw HTML stays text."""
    markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    markdown.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    return markdown.use(footnote_plugin)


class Statement(NamedTuple):
    """A problem's statement in one language."""

    path: Path
    language: str
    title: str
    body: str
    """Its Markdown, without the title."""
    warnings: tuple[str, ...] = ()

    def tree(self) -> SyntaxTreeNode:
        return SyntaxTreeNode(parser().parse(self.body))

    def images(self) -> list[str]:
        """Returns the addresses of its images, as they are written."""
        return [str(node.attrs["src"]) for node in self.tree().walk() if node.type == "image"]

    def image(self, address: str) -> Path:
        """Returns an image's file. Raises UsageError unless it is below the statement's folder."""
        folder = self.path.parent
        path = folder / unquote(address)
        shown = address[:_SHOWN_ADDRESS]
        if re.match(_URL_START, address) or not path.resolve().is_relative_to(folder.resolve()):
            fix = "Save it beside the statement."
            raise UsageError(f"the image {shown} is outside its folder", fix, self.path)
        if not path.is_file() or path.resolve().suffix.lower() not in IMAGE_TYPES:
            fix = f"Put it beside the statement, as one of {', '.join(IMAGE_TYPES)}."
            raise UsageError(f"there is no image {shown}", fix, self.path)
        return path


def statements_of(problem: Problem) -> dict[str, Statement]:
    """Returns the statements in Markdown, by language. `statement.md` counts as English."""
    paths = in_package(problem, "md") | _files_by_language(problem.folder, "statement", "md")
    return {language: _read(problem, path, language) for language, path in paths.items()}


def in_package(problem: Problem, extension: str) -> dict[str, Path]:
    """Returns, by language, the statements that came in a Kattis package."""
    return _files_by_language(problem.folder / "statement", "problem", extension)


def _files_by_language(folder: Path, stem: str, extension: str) -> dict[str, Path]:
    files = {}
    # The shortest name comes last, so `statement.md` wins over `statement.en.md`.
    for path in sorted(folder.glob(f"{stem}*"), key=lambda path: len(path.name), reverse=True):
        match = re.fullmatch(rf"{stem}{_LANGUAGE_SUFFIX}\.{extension}", path.name)
        if match:
            files[match[1] or DEFAULT_LANGUAGE] = path
    return files


def _read(problem: Problem, path: Path, language: str) -> Statement:
    """Reads a statement. The spec's title wins in English, and the heading in other languages."""
    body = text.as_test_data(text.read_file(path), problem, path).decode(errors="replace")
    title = _title_in_spec(problem, language)
    heading = re.match(_TITLE, body)
    if heading:
        body = body[heading.end() :]
        if language != DEFAULT_LANGUAGE or not title:
            title = heading[1]
    warnings: list[str] = []
    body = respelt(body, warnings.append)
    return Statement(path, language, title or problem.id, body, tuple(warnings))


def _title_in_spec(problem: Problem, language: str) -> str:
    names = problem.credits.about.get("name")
    if isinstance(names, dict) and names.get(language):
        return str(names[language])
    return problem.title

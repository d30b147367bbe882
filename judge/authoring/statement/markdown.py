"""Finds and parses a problem's statements."""

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from judge.model.errors import UsageError
from judge.model.problem import Problem
from judge.workspace import text

IMAGE_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".svg": "svg+xml"}
IMAGE_TYPES[".webp"] = "webp"
_LANGUAGE = r"(?:\.([a-z]{2,3}(?:-\w+)?))?"
_TITLE = r"\A\s*#[ \t]+(.*?)[ \t#]*(?:\n+|\Z)"


def parser() -> MarkdownIt:
    """Returns a parser for which raw HTML is only text."""
    markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    markdown.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    return markdown.use(footnote_plugin)


class Statement(NamedTuple):
    path: Path
    language: str
    title: str
    body: str
    """Its Markdown, less the title."""

    def tree(self) -> SyntaxTreeNode:
        return SyntaxTreeNode(parser().parse(self.body))

    def image(self, address: str) -> Path:
        """Returns the file of an image. Only one below the statement's folder is ever read."""
        path, folder = self.path.parent / unquote(address), self.path.parent.resolve()
        if re.match(r"[a-zA-Z+]+:|//", address) or not path.resolve().is_relative_to(folder):
            fix = "Save it beside the statement."
            raise UsageError(f"the image {address[:80]} is outside its folder", fix, self.path)
        if not (path.is_file() and path.resolve().suffix.lower() in IMAGE_TYPES):
            fix = f"Put it beside the statement, as one of {', '.join(IMAGE_TYPES)}."
            raise UsageError(f"there is no image {address[:80]}", fix, self.path)
        return path

    def images(self) -> list[str]:
        nodes = self.tree().walk()
        return [str(node.attrs["src"]) for node in nodes if node.type == "image"]


def in_package(problem: Problem, extension: str) -> dict[str, Path]:
    """Returns, by language, the statements that came in a Kattis package."""
    return _by_language(problem.folder / "statement", "problem", extension)


def _by_language(folder: Path, stem: str, extension: str) -> dict[str, Path]:
    paths = sorted(folder.glob(f"{stem}*"), key=lambda path: -len(path.name))
    names = ((re.fullmatch(rf"{stem}{_LANGUAGE}\.{extension}", p.name), p) for p in paths)
    return {found[1] or "en": path for found, path in names if found}


def statements_of(problem: Problem) -> dict[str, Statement]:
    """Returns the statements in Markdown, by language. `statement.md` counts as English."""
    names = problem.credits.about.get("name")
    found = {}
    paths = in_package(problem, "md") | _by_language(problem.folder, "statement", "md")
    for language, path in paths.items():
        source = text.as_test_data(text.read_file(path), problem, path).decode(errors="replace")
        heading = re.match(_TITLE, source)
        title = (names.get(language) if isinstance(names, dict) else None) or problem.title
        title = heading[1] if heading and (language != "en" or not title) else title
        body = source[heading.end() if heading else 0 :]
        found[language] = Statement(path, language, title or problem.id, body)
    return found

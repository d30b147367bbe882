"""Writes the statements of a Kattis package.

They come from three places, and a later one replaces an earlier one in the same language: a
statement imported from Kattis, one imported from Polygon, and the problem's own Markdown.
"""

import shutil
from pathlib import Path

from judge.authoring.statement import latex, markdown
from judge.authoring.statement.markdown import Statement
from judge.authoring.statement.page import page
from judge.authoring.statement.pdf import as_pdf
from judge.engine.engine import Engine
from judge.exchange.files import write_files
from judge.exchange.kattis.writer.dialect import Dialect
from judge.exchange.kattis.writer.programs import legal_name
from judge.exchange.notes import Consequence, Loss, Note
from judge.model.errors import ToolchainMissingError, UsageError
from judge.model.problem import Problem

_POLYGON_LANGUAGES = {"english": "en", "russian": "ru", "chinese": "zh", "spanish": "es"}
_POLYGON_SECTIONS = ("legend", "input", "output", "interaction", "scoring", "notes")
_LATEX_IMAGE_TYPES = (".png", ".jpg", ".jpeg")


class StatementWriter:
    """Writes the folder of statements, and collects their titles."""

    def __init__(self, problem: Problem, package: Path, dialect: Dialect) -> None:
        self.titles: dict[str, str] = {}
        """The title in each language that has a statement."""
        self._problem = problem
        self._package = package
        self._is_legacy = dialect.has_legacy_layout
        self._folder = package / ("problem_statement" if self._is_legacy else "statement")
        self._default_title = problem.title or problem.id
        self._notes: list[Note] = []

    def write(self) -> list[Note]:
        """Writes every statement, or a blank one if there is none. Returns the notes on them."""
        self._copy_from_kattis()
        for sections in sorted(self._problem.folder.glob("statement-sections/*/")):
            self._write_from_polygon(sections)
        statements = markdown.statements_of(self._problem)
        if not statements and not self.titles:
            statements = {"en": Statement(self._folder, "en", self._default_title, "")}
        for language, statement in statements.items():
            self._write_markdown(language, statement)
        return self._notes

    def write_for_domjudge(self, engine: Engine) -> list[Note]:
        """Writes the one file that DOMjudge shows to teams. Call `write` first."""
        if markdown.statements_of(self._problem):
            content = page(engine, [self._problem], None)
            try:
                write_files(self._package, {"problem.pdf": as_pdf(content)})
            except ToolchainMissingError:
                write_files(self._package, {"problem.html": content})
            return []
        pdfs = sorted(self._folder.glob("problem*.pdf"))
        if not pdfs:
            feature = "the statement is LaTeX, and DOMjudge needs a problem.pdf in the package"
            return [Loss(feature, Consequence.NOT_SHOWN)]
        write_files(self._package, {"problem.pdf": pdfs[0].read_bytes()})
        return []

    def _copy_from_kattis(self) -> None:
        problem = self._problem
        if (problem.folder / "statement").is_dir():
            shutil.copytree(problem.folder / "statement", self._folder)
        name = problem.credits.about.get("name")
        translated_titles = name if isinstance(name, dict) else {}
        for extension in ("tex", "pdf"):
            for language, path in markdown.in_package(problem, extension).items():
                self.titles[language] = translated_titles.get(language) or self._default_title
                if not self._is_legacy:  # 2025-09 wants the language in every name
                    copy = self._folder / path.name
                    copy.rename(self._folder / f"problem.{language}.{extension}")

    def _write_from_polygon(self, sections: Path) -> None:
        """Joins the LaTeX sections of one language into a statement, and copies their images."""
        language = _POLYGON_LANGUAGES.get(sections.name, sections.name[:2])
        parts = [f"\\problemname{{{latex.escaped(self._default_title)}}}\n".encode()]
        for name in _POLYGON_SECTIONS:
            path = sections / f"{name}.tex"
            if path.is_file():
                heading = "" if name == "legend" else f"\\section*{{{name.title()}}}\n"
                parts.append(heading.encode() + path.read_bytes())
        files = {f"problem.{language}.tex": b"\n".join(parts)}
        for path in sections.iterdir():
            if path.suffix in (*markdown.IMAGE_TYPES, ".pdf"):
                files[path.name] = path.read_bytes()
        write_files(self._folder, files)
        self.titles[language] = self._default_title

    def _write_markdown(self, language: str, statement: Statement) -> None:
        """Writes a Markdown statement as it is or, in a legacy package, as LaTeX."""
        self._remove_statement(language)
        image_names = self._write_images(statement)
        if self._is_legacy:
            name = f"problem.{language}.tex"
            content = latex.as_latex(statement, image_names)
        else:
            name = f"problem.{language}.md"
            content = statement.body
        if not content.endswith("\n"):
            content += "\n"
        write_files(self._folder, {name: content.encode()})
        self.titles[language] = statement.title

    def _remove_statement(self, language: str) -> None:
        stems = [f"problem.{language}"]
        if language == "en":  # which a name need not state
            stems.append("problem")
        for stem in stems:
            for extension in ("md", "tex"):
                (self._folder / f"{stem}.{extension}").unlink(missing_ok=True)

    def _write_images(self, statement: Statement) -> dict[str, str]:
        """Copies a statement's images. Returns the file name for each address in the Markdown."""
        names = {}
        for address in statement.images():
            try:
                path = statement.image(address)
            except UsageError as error:
                self._note_not_shown(f"{statement.path.name}: {error.problem}")
                continue
            name = str(path.relative_to(statement.path.parent))
            names[address] = legal_name(name) if self._is_legacy else name
            write_files(self._folder, {names[address]: path.read_bytes()})
            if self._is_legacy and path.suffix.lower() not in _LATEX_IMAGE_TYPES:
                self._note_not_shown(f"LaTeX cannot show {name} (save it as PNG)")
            if any(part != legal_name(part) for part in Path(names[address]).parts):
                feature = f"the format ignores a file with a name like {name} (rename it)"
                self._note_not_shown(feature)
        return names

    def _note_not_shown(self, feature: str) -> None:
        self._notes.append(Loss(feature, Consequence.NOT_SHOWN))

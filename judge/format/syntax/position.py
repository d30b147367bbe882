"""Positions in the text of a format, and the errors that point at them."""

from typing import NamedTuple

from judge.model.errors import UsageError
from judge.model.problem import Excerpt


class FormatPosition(NamedTuple):
    """A row and a column, both counted from 0, in a format or in a subtask's condition."""

    source: Excerpt
    row: int
    column: int

    def error(self, problem: str, fix: str = "") -> UsageError:
        """Returns an error that quotes the line, with a caret under this position."""
        line = self.source.text.split("\n")[self.row]
        details = f"  {line}\n    {' ' * self.column}^"
        if fix:
            details += f"\n  {fix}"
        path = self.source.path or "--format"
        return UsageError(f"input format: {problem}", details, path, self.source.line + self.row)

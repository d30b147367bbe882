"""Turns a validator in the Checktestdata language into a Python program."""

from pathlib import Path

from checktestdata.parser import ParserException, parse
from checktestdata.tokenizer import tokenize

from judge.languages.sources import CompileError
from judge.model.programs import Source
from judge.workspace import text


def as_python(path: Path) -> Source:
    """Returns a program that exits with 42 or 43. Raises CompileError."""
    try:
        code = parse(tokenize(text.clean(text.read_file(path)))).python_code(standalone=True)
    except ParserException as error:
        raise CompileError(f"{path.name}:{error.token.line}: {error}") from None
    except Exception as error:  # the library has no one class for its errors
        raise CompileError(f"{path.name}: {error}") from None
    return Source(code, "python")

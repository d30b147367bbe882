"""Reads the keys of a spec that make its solution a function: `function`, `forbid`, `prelude`."""

import keyword
from pathlib import Path

from judge.model.problem import RequiredFunction
from judge.workspace import program_spec, text
from judge.workspace.nodes import Fields, Node

KEYS = ("function", "forbid", "prelude")
_OTHER_WAYS_TO_MEET_A_TEST = ("io", "interactor", "interactive", "passes")


def read_function(spec: Fields, folder: Path) -> RequiredFunction | None:
    if "function" not in spec:
        for key in KEYS:
            if key in spec:
                raise spec[key].error("needs 'function'", "Name the function, or remove this key.")
        return None
    for key in _OTHER_WAYS_TO_MEET_A_TEST:
        if key in spec:
            raise spec[key].error("does not go with 'function'", "Remove one of the two.")
    return RequiredFunction(
        name=spec["function"].parsed(_python_name),
        forbidden=tuple(node.parsed(_python_name) for node in spec.entries("forbid")),
        prelude=spec.read("prelude", lambda node: _prelude(node, folder), ""),
    )


def _python_name(word: str) -> str:
    if not word.isidentifier() or keyword.iskeyword(word):
        raise ValueError("Write one name, without brackets or dots, such as sorted.")
    return word


def _prelude(node: Node, folder: Path) -> str:
    if node.source:
        code = node.source.code.encode()
    else:
        code = text.clean(text.read_file(program_spec.path_beside_spec(node, node.text(), folder)))
    try:
        compile(code, "prelude", "exec", dont_inherit=True)  # or every solution would be blamed
        return code.decode()
    except (SyntaxError, ValueError) as error:
        raise node.error(f"is not Python in UTF-8: {error}", "Correct it.") from None

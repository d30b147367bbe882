"""The reader of MultiPL-E, which has HumanEval and MBPP in many languages.

A program is the prompt, the completion and the tests. The set's harness passes any program that
exits with 0. Here the tests are edited to print a proof when they have all held, and to need no
flags or test runner, so that the judge's usual commands build them.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from judge.datasets.assertions import asserted_function
from judge.datasets.reader import (
    ASSERTIONS_HOLD,
    MEMORY_LIMIT,
    RowFields,
    RowProblem,
    program_text,
    require_texts,
)
from judge.model.problem import Wrapping

PROOF = "all-the-tests-have-held"

_PYTHON_S = 15


def _before_end(tests: str, ending: str, statement: str) -> str:
    """Puts a statement before the closing lines of the tests, which the regex `ending` matches."""
    closing = re.search(rf"{ending}\s*\Z", tests)
    if closing is None:
        raise ValueError("its tests do not end as MultiPL-E's do")
    return f"{tests[: closing.start()]}\n{statement}\n{closing[0]}"


def _with_throws(tests: str, assertion: str, error: str) -> str:
    """Replaces the assertions that are off by default by statements that throw."""
    return re.sub(rf"(?m)^ *{assertion}(\(.*\));", rf"if (!\1) throw new {error};", tests)


def _cpp(tests: str) -> str:
    return _before_end(tests, r"\}", f'puts("{PROOF}");')


def _csharp(tests: str) -> str:
    tests = _with_throws(tests, r"Debug\.Assert", 'System.Exception("an assertion failed")')
    return _before_end(tests, r"\}\s*\}", f'System.Console.WriteLine("{PROOF}");')


def _d(tests: str) -> str:
    body = tests.replace("void main(){}", "").replace("unittest", "void main()", 1)
    return _before_end(body, r"\}", f'import std.stdio; writeln("{PROOF}");')


def _go(tests: str) -> str:
    return tests + program_text("testing.go").replace("PROOF", PROOF)


def _java(tests: str) -> str:
    tests = _with_throws(tests, "assert", "AssertionError()")
    return _before_end(tests, r"\}\s*\}", f'System.out.println("{PROOF}");')


def _ruby(tests: str) -> str:
    return _before_end(tests, r"end\s+end", f'puts "{PROOF}"')


def _rust(tests: str) -> str:
    return _before_end(tests, r"\}", f'println!("{PROOF}");')


class _Translation(NamedTuple):
    """How one of the set's languages is run."""

    language: str
    seconds: float
    with_proof: Callable[[str], str]
    closed_blocks: int = 0
    """How many of the prompt's braces the tests close."""
    edits: tuple[tuple[str, str], ...] = ()
    """See `Wrapping.edits`."""


_GO_EDITS = (
    (r"(?m)^package \w+", "package main"),
    (r"(?m)^func (Test\w*)\(", r"func init() { judgeTests = append(judgeTests, \1) }; \g<0>"),
    (r"\btesting\.T\b", "judgeT"),
    (r'(?s)\A(?!.*"fmt")(.*?package main)', r'\1; import "fmt"'),
    (r"(?s)\A(?!.*\btesting\.)(.*?)(?:import )?\"testing\"", r"\1"),  # unless the sample uses it
    (r"(?s)\bfunc main\((?=.*\bfunc main\()", "func samplesMain("),
)
_JAVA_EDITS = (
    (r"import org\.javatuples\.[\w*]+;", ""),
    (r"(?s)\A(?!.*\bclass Pair\b)(?=.*\bPair\b)(.*)", r"\1" + program_text("Pair.java")),
)
_TRANSLATIONS = {
    "cpp": _Translation("cpp", 15, _cpp, closed_blocks=1),
    "cs": _Translation("csharp", 5, _csharp, closed_blocks=2),
    "d": _Translation("d", 15, _d),
    "go": _Translation("go", 30, _go, edits=_GO_EDITS),
    "go_test.go": _Translation("go", 30, _go, edits=_GO_EDITS),
    "hs": _Translation("haskell", 15, lambda tests: f'{tests.rstrip()}\n  putStrLn "{PROOF}"\n'),
    "java": _Translation("java", 15, _java, closed_blocks=2, edits=_JAVA_EDITS),
    "js": _Translation("javascript", 5, lambda tests: f'{tests}\nconsole.log("{PROOF}");\n'),
    "ml": _Translation("ocaml", 15, lambda tests: f'{tests}\nlet () = print_endline "{PROOF}"\n'),
    "php": _Translation("php", 15, lambda tests: f'{tests}\necho "{PROOF}";\n'),
    "rb": _Translation("ruby", 5, _ruby),
    "rs": _Translation("rust", 5, _rust, closed_blocks=1),
}
LANGUAGE_IDS = {"py": "python", **{name: each.language for name, each in _TRANSLATIONS.items()}}
"""The judge's id for each of the set's names of a language."""


def read_multipl_e(row: RowFields) -> RowProblem:
    require_texts(row, "language", "prompt", "tests")
    if row["language"] == "py":
        return _python_problem(row["prompt"], row["tests"])
    translation = _TRANSLATIONS.get(row["language"])
    if translation is None:
        raise ValueError(f"it is MultiPL-E in '{row['language']}', which the judge cannot run")
    wrapping = Wrapping(
        translation.language,
        row["prompt"],
        whole_if=_definition_of_function(row["prompt"], translation.language),
        closed_blocks=translation.closed_blocks,
        tests=translation.with_proof(row["tests"]),
        edits=translation.edits,
    )
    spec = {"time_limit": translation.seconds, "memory_limit": MEMORY_LIMIT, "extract": PROOF}
    return RowProblem([("", PROOF)], spec, wrapping)


def _definition_of_function(prompt: str, language: str) -> str:
    """Returns a regex for the start of the function's definition, which a mere completion lacks."""
    last_line = prompt.rstrip().rpartition("\n")[2]
    words = re.findall(r"\w+", last_line)
    if language == "haskell":
        return rf"^{words[0]} *::"
    if language == "ocaml":
        return rf"^let +(rec +)?{words[1]}\b"
    if language == "javascript":
        return rf"^(function|const|let|var) +{words[1]}\b"
    if language == "ruby":
        return rf"^def +{words[1]}\b"
    before_parameters = re.findall(r"\w+|\S", last_line.partition("(")[0])
    return r"^[ \t]*" + r"\s*".join(map(re.escape, [*before_parameters, "("]))


def _python_problem(prompt: str, tests: str) -> RowProblem:
    names = re.findall(r"(?m)^def (\w+)", prompt)
    if not names:
        raise ValueError("its prompt starts no function")
    spec = {"time_limit": _PYTHON_S, "memory_limit": MEMORY_LIMIT}
    function = asserted_function(names[-1])
    return RowProblem([(tests, ASSERTIONS_HOLD)], spec, Wrapping(prompt=prompt), function)

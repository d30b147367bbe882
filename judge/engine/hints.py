"""Looks for the likely cause of a failure, and names it only where there is evidence.

`about_test` looks at one test's files and at the output. `about_source` looks at the solution's
code, in the light of the test that decided its verdict.
"""

import os
import re
import sys
from pathlib import Path
from typing import BinaryIO

from judge.checking.near_miss import ACCEPT_PROMPTS, NO_BREAK_SPACE, near_miss
from judge.engine.function_hints import about_function
from judge.languages.named_files import imported_names, unconditional
from judge.languages.neighbours import missing_neighbour_hint
from judge.languages.sources import Sources
from judge.model.hints import Hint, HintKind
from judge.model.problem import Problem, TestCase
from judge.model.results import Evidence, TestResult
from judge.model.verdict import Verdict
from judge.workspace.text import is_utf8, open_test_file

_EXAMINED_BYTES = 2 << 20
_END_OF_INPUT_ERRORS = rb"EOFError|NoSuchElementException"
_STATE_THE_ENCODING = "state its encoding with --encoding"
# A call such as `freopen("sum.in", ...)`, in any of the usual languages. It captures the name.
_OPENS_FILE = (
    rb"\b(?:freopen|fopen|open|[io]?fstream +\w+|File(?:Reader|Writer|InputStream)?|PrintWriter)"
    rb"""\s*\([^;\n]{0,80}?["']([\w./-]*\.(?i:in|inp|out|txt))["']"""
)
# A condition such as `if os.path.exists(...)`, by which a program uses files only at home.
_TESTS_FOR_FILE = rb"\bif\b[^;{\n]*(open|exists|isfile|access|getProperty|environ)"
_FREOPEN_STATEMENT = rb"(?m)(^|[;{}])\s*(std::)?freopen\b"
_HASH_COMMENT = rb"(?m)(^|\s)# .*"


def about_test(
    problem: Problem, test: TestCase, verdict: Verdict, output: BinaryIO, stderr: bytes
) -> Hint | None:
    """Returns what in a test's files, or in the output, may explain a WA or an RE."""
    if verdict not in (Verdict.WA, Verdict.RE) or problem.task.function:
        return None
    data = _start_of(test.input, problem)
    answer = _start_of(test.answer, problem)
    output.seek(0)
    printed = output.read(_EXAMINED_BYTES)
    hint = None
    if verdict is Verdict.RE:
        hint = _reads_on_after_answering(answer, printed, stderr)
    elif not problem.judging_programs and max(len(answer), len(printed)) < _EXAMINED_BYTES:
        hint = near_miss(answer, printed, problem.checking.comparison)
    return (
        hint
        or _not_utf8(problem, test.input, data)
        or _not_utf8(problem, test.answer, answer)
        or _no_break_spaces_in_input(data)
    )


def _start_of(part: Path | bytes | None, problem: Problem) -> bytes:
    with open_test_file(part, problem) as file:
        return file.read(_EXAMINED_BYTES)


def _reads_on_after_answering(answer: bytes, printed: bytes, stderr: bytes) -> Hint | None:
    if not answer.strip() or not re.search(_END_OF_INPUT_ERRORS, stderr):
        return None
    # `in` consumes the iterator, so the answer's words must have been printed in their order.
    printed_words = iter(re.findall(rb"[\w.-]+", printed))
    if not all(word in printed_words for word in re.findall(rb"[\w.-]+", answer)):
        return None
    text = f'it answers, then reads on, as for a closing "press Enter"; {ACCEPT_PROMPTS}'
    return Hint(HintKind.PROMPT, text)


def _not_utf8(problem: Problem, part: Path | bytes | None, content: bytes) -> Hint | None:
    if problem.test_files.raw or not isinstance(part, Path):
        return None
    if len(content) >= _EXAMINED_BYTES:  # the cut may lie inside a character
        content = content.rpartition(b"\n")[0]
    if is_utf8([content]):
        return None
    text = f"{part.name} is not UTF-8, and was read byte for byte; {_STATE_THE_ENCODING}"
    return Hint(HintKind.ENCODING, text)


def _no_break_spaces_in_input(data: bytes) -> Hint | None:
    if NO_BREAK_SPACE not in data or not data.replace(NO_BREAK_SPACE, b"").isascii():
        return None
    text = "the input has no-break spaces, as text from a web page does; retype them"
    return Hint(HintKind.NO_BREAK_SPACES, text)


def about_source(
    problem: Problem, path: Path, sources: Sources, failure: TestResult | None
) -> list[Hint]:
    """Returns what in a solution's code may explain its failure. `failure` is None after CE."""
    found = []
    if failure and problem.task.function:
        code = _main_code(sources).decode(errors="replace")
        about_call = about_function(problem.task.function, code, failure)
        if about_call:
            found.append(about_call)
    if failure:
        about_files = about_named_files(problem, sources, failure)
        if about_files:
            found.append(about_files)
        if failure.verdict is Verdict.RE:
            found += about_neighbours(path, sources)
    return found + about_encodings(sources)


def about_encodings(sources: Sources) -> list[Hint]:
    """Returns a hint for each source file that was read without knowing its encoding."""
    found = []
    for name, guess in sources.guessed:
        how = f"as {guess}, which is a guess" if guess else "byte for byte"
        text = f"{name} is not UTF-8, and was read {how}; {_STATE_THE_ENCODING}"
        found.append(Hint(HintKind.ENCODING, text))
    return found


def about_neighbours(path: Path, sources: Sources) -> list[Hint]:
    """Returns a hint for each imported module beside a Python file that a standard one hides."""
    if path.suffix != ".py" or not path.is_file():
        return []
    imported = {name.partition(".")[0] for name in imported_names(_main_code(sources))}
    found = []
    for name in sorted((imported & sys.stdlib_module_names) - {path.stem}):
        if path.with_name(f"{name}.py").is_file():
            cause = f"it got the standard {name} module, not the {name}.py beside it"
            found.append(Hint(HintKind.MODULE, f"{cause}; rename yours to use it"))
    return found


def about_named_files(problem: Problem, sources: Sources, failure: TestResult) -> Hint | None:
    """Returns a hint if a failure comes from a file that the solution names, or should name."""
    missing_module = missing_neighbour_hint(failure.stderr, sources)
    if missing_module:
        return Hint(HintKind.MODULE, missing_module)
    unused_input = _unused_input_file(problem, sources, failure)
    return unused_input or _unexpected_files(problem, sources, failure)


def _main_code(sources: Sources) -> bytes:
    return sources.files[sources.names[0]]


def _unused_input_file(problem: Problem, sources: Sources, failure: TestResult) -> Hint | None:
    name = problem.task.input_file
    if not name or problem.task.streams_too or failure.verdict not in (Verdict.WA, Verdict.RE):
        return None
    stem = os.fsencode(name.rpartition(".")[0] or name)
    if any(stem in content for content in sources.files.values()):
        return None
    text = f"this problem's input is the file {name}, which it never names"
    return Hint(HintKind.NAMED_FILES, text)


def _unexpected_files(problem: Problem, sources: Sources, failure: TestResult) -> Hint | None:
    """Recognises a solution that opens files where the problem uses the standard streams."""
    expected_names = (problem.task.input_file, problem.task.output_file)
    if all(expected_names) or failure.evidence is None or problem.task.function:
        return None
    code = re.sub(_HASH_COMMENT, b"", unconditional(_main_code(sources)))
    opened = dict.fromkeys(name.decode() for name in re.findall(_OPENS_FILE, code))
    names = [name for name in opened if name not in expected_names]
    if not names or not _did_use_files(code, names, failure.verdict, failure.evidence):
        return None
    place = "with --io IN OUT" if problem.location.owner else "under 'io:' in its spec"
    text = (
        f"it opens {' and '.join(names[:2])}, but this problem uses the standard streams; "
        f"if it should use files, name them {place}"
    )
    return Hint(HintKind.NAMED_FILES, text)


def _did_use_files(code: bytes, names: list[str], verdict: Verdict, evidence: Evidence) -> bool:
    """Says whether a run really opened the files, which many programs do only if they exist."""
    if any(name in evidence.stderr for name in names):
        return True
    if re.search(_TESTS_FOR_FILE, code):
        return False
    if re.search(_FREOPEN_STATEMENT, code):
        return True
    printed_nothing = evidence.output is not None and not evidence.output.lines
    return printed_nothing and verdict is Verdict.WA

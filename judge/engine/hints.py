"""Names the likely cause of a failure, in one line and only on evidence."""

import os
import re
import sys
from pathlib import Path
from typing import BinaryIO

from judge.checking.near_miss import ACCEPT_PROMPTS, NO_BREAK_SPACE, near_miss
from judge.checking.protocols import CheckResult
from judge.languages.named_files import imported_names, unconditional
from judge.languages.neighbours import missing_neighbour_hint
from judge.languages.program import Program
from judge.languages.sources import Sources
from judge.model.problem import Problem, TestCase
from judge.model.results import TestResult
from judge.model.verdict import Verdict
from judge.sandbox.command import Outcome
from judge.workspace.text import is_utf8, open_test_file

_LARGEST_BYTES = 2 << 20
_END_OF_INPUT = rb"EOFError|NoSuchElementException"
_STATE_IT = "state its encoding with --encoding"
_OPENS_FILE = (
    rb"\b(?:freopen|fopen|open|[io]?fstream +\w+|File(?:Reader|Writer|InputStream)?|PrintWriter)"
    rb"""\s*\([^;\n]{0,80}?["']([\w./-]*\.(?i:in|inp|out|txt))["']"""
)


def thread_failure(program: Program, outcome: Outcome) -> CheckResult | None:
    """Returns the verdict for an exception that ended a thread and left the exit code at 0."""
    if not program.language.lost_a_thread(outcome.stderr):
        return None
    if program.language.ran_out_of_memory(outcome.stderr.decode(errors="replace")):
        return CheckResult(Verdict.MLE, "a thread asked for more memory than there is")
    return CheckResult(Verdict.RE, "an uncaught exception ended a thread")


def about_test(
    problem: Problem, test: TestCase, verdict: Verdict, output: BinaryIO, stderr: bytes
) -> str:
    """Returns what in a test's files, or in the output, may explain a WA or an RE."""
    if verdict not in (Verdict.WA, Verdict.RE):
        return ""
    with (
        open_test_file(test.input, problem) as given,
        open_test_file(test.answer, problem) as wanted,
    ):
        output.seek(0)
        data, answer, printed = (file.read(_LARGEST_BYTES) for file in (given, wanted, output))
    whole = max(len(answer), len(printed)) < _LARGEST_BYTES
    compared = verdict is Verdict.WA and not problem.judging_programs
    if compared and whole and (miss := near_miss(answer, printed, problem.checking.comparison)):
        return miss
    if verdict is Verdict.RE and re.search(_END_OF_INPUT, stderr) and answer.strip():
        words = iter(re.findall(rb"[\w.-]+", printed))
        if all(word in words for word in re.findall(rb"[\w.-]+", answer)):
            return f'it answers, then reads on, as for a closing "press Enter"; {ACCEPT_PROMPTS}'
    for path, content in ((test.input, data), (test.answer, answer)):
        lines = content if len(content) < _LARGEST_BYTES else content.rpartition(b"\n")[0]
        if isinstance(path, Path) and not problem.test_files.raw and not is_utf8([lines]):
            return f"{path.name} is not UTF-8, and was read byte for byte; {_STATE_IT}"
    if NO_BREAK_SPACE in data and not re.search(rb"[\x80-\xff]", data.replace(NO_BREAK_SPACE, b"")):
        return "the input has no-break spaces, as text from a web page does; retype them"
    return ""


def about_encodings(sources: Sources) -> list[str]:
    """Returns a line for each source that was read without knowing its encoding."""
    return [
        f"{name} is not UTF-8, and was read "
        f"{f'as {guess}, which is a guess' if guess else 'byte for byte'}; {_STATE_IT}"
        for name, guess in sources.guessed
    ]


def about_neighbours(path: Path, sources: Sources) -> list[str]:
    """Returns a line for each imported module beside a file that the standard library's hides."""
    code = sources.files[sources.names[0]] if path.is_file() and path.suffix == ".py" else b""
    names = sys.stdlib_module_names & {name.partition(".")[0] for name in imported_names(code)}
    return [
        f"it got the standard {name} module, not the {name}.py beside it; rename yours to use it"
        for name in sorted(names - {path.stem})
        if path.with_name(f"{name}.py").is_file()
    ]


def about_named_files(problem: Problem, sources: Sources, failure: TestResult) -> str:
    """Returns a line if a failure comes from a file that the solution names, or should name."""
    stderr = failure.evidence.stderr if failure.evidence else ""
    return (
        missing_neighbour_hint(stderr, sources)
        or _about_unused_input_file(problem, sources, failure)
        or _about_opened_files(problem, sources, failure)
    )


def _about_unused_input_file(problem: Problem, sources: Sources, failure: TestResult) -> str:
    if not problem.task.input_file or problem.task.streams_too:
        return ""
    if failure.verdict not in (Verdict.WA, Verdict.RE):
        return ""
    stem = os.fsencode(problem.task.input_file.rpartition(".")[0] or problem.task.input_file)
    if any(stem in content for content in sources.files.values()):
        return ""
    return f"this problem's input is the file {problem.task.input_file}, which it never names"


def _about_opened_files(problem: Problem, sources: Sources, failure: TestResult) -> str:
    """Says so if the solution uses files where the problem has the standard streams."""
    if problem.task.input_file and problem.task.output_file:
        return ""
    code = re.sub(rb"(?m)(^|\s)# .*", b"", unconditional(sources.files[sources.names[0]]))
    names = dict.fromkeys(map(bytes.decode, re.findall(_OPENS_FILE, code)))
    unknown = [
        name for name in names if name not in (problem.task.input_file, problem.task.output_file)
    ]
    evidence = failure.evidence
    if not unknown or evidence is None:
        return ""
    silent = evidence.output is not None and not evidence.output.lines
    complained = any(name in evidence.stderr for name in unknown)
    # Many open their files only if these exist, and then the names mean nothing.
    checks = re.search(rb"\bif\b[^;{\n]*(open|exists|isfile|access|getProperty|environ)", code)
    always = re.search(rb"(?m)(^|[;{}])\s*(std::)?freopen\b", code) and not checks
    if not (complained or always or (silent and not checks and failure.verdict is Verdict.WA)):
        return ""
    place = "with --io IN OUT" if problem.location.owner else "under 'io:' in its spec"
    return (
        f"it opens {' and '.join(unknown[:2])}, but this problem uses the standard streams; "
        f"if it should use files, name them {place}"
    )

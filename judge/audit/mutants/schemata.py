"""Builds all the mutants of a C or C++ program into one, which picks among them as it starts.

The technique is known as mutant schemata. Each site is rewritten to hold its variants, and the
environment variable JUDGE_MUTANT chooses one. For example, if `a <= b` is mutant 7, `if (a < b)`
becomes:

    if ((judge_mutant == 7 ? !!(a <= b) : !!(a < b)))

Some variants do not compile, such as the difference of two strings. So a `#line` directive gives
each variant a line number of its own, from which the compiler's errors show which ones to drop
before the next attempt.
"""

import os
import re
from collections.abc import Mapping
from dataclasses import replace

from judge.audit.mutants import c
from judge.audit.mutants.c import Site, SiteForm
from judge.audit.mutants.mutant import Edit, Mutant, Mutants, choose
from judge.engine.engine import Engine
from judge.languages.language import Language
from judge.languages.program import Program
from judge.languages.sources import CompileError, Sources
from judge.model.problem import Problem
from judge.model.programs import Solution

_MOST_BUILDS = 8
_MUTANT_LINE_OFFSET = 1_000_000
"""The variant of mutant N is given the line number N plus this."""
_NO_MUTANT = 0

_CHOOSER = b"""#include <stdlib.h>
signed judge_mutant;
__attribute__((constructor(101))) static void choose(void) {
    judge_mutant = atoi(getenv("JUDGE_MUTANT"));
}
"""
"""A further source file, which sets the variable before any of the program's own code runs."""

_VARIANT_TEMPLATES = {
    SiteForm.STATEMENT: b"if (judge_mutant == %d) { %s } else ",
    SiteForm.CONDITION: b"judge_mutant == %d ? !!(%s) : ",
    SiteForm.VALUE: b"judge_mutant == %d ? (%s) : ",
    SiteForm.MACRO_ARGUMENT: b"judge_mutant == %d ? (%s) : ",
}
"""Each takes a mutant's number and its code."""
_SITE_TEMPLATES = {
    SiteForm.STATEMENT: b"{ %s%s }",
    SiteForm.CONDITION: b"(%s!!(%s))",
    SiteForm.VALUE: b"(%s(%s))",
    SiteForm.MACRO_ARGUMENT: b"(%s(%s))",
}
"""Each takes the variants and the original code."""

_LITERAL_OR_BREAK = rb"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])')|//.*|\n"""
"""A string or a character, which is the group; or else a line comment or a line break."""
_BLAME = r":(\d+)(?::\d+)?: +(?:error|required from|note: in (?:exp|inst))"
"""What follows a file's name where a compiler reports an error, or the origin of one."""


def build(
    engine: Engine, problem: Problem, reference: Solution, sources: Sources, seed: int
) -> tuple[Mutants, list[int]]:
    """Returns the mutants that compile, and the lines that were not read. Raises CompileError."""
    name = sources.names[0]
    source = sources.files[name]
    parsed = c.parse(source)
    chosen, left_out = choose(source, (edit for site in parsed.sites for edit in site.edits), seed)
    numbers = {mutant: number for number, mutant in enumerate(chosen, start=1)}

    for attempt in range(1, _MOST_BUILDS + 1):
        combined = _with_chooser(sources, _with_variants(source, parsed, numbers))
        try:
            program = engine.build(problem, reference, sources=combined, adapt=_without_warnings)
            break
        except CompileError as error:
            refused = _refused_mutants(error.said, name, numbers)
            if not refused or attempt == _MOST_BUILDS:
                raise
            for mutant in refused:
                del numbers[mutant]

    mutants = Mutants(
        chosen=list(numbers),
        program=lambda mutant: _acting_as(program, numbers[mutant]),
        left_out=left_out,
        combined_as_reference=_acting_as(program, _NO_MUTANT),
    )
    return mutants, parsed.unread_lines


def _acting_as(program: Program, number: int) -> Program:
    # The cached commands hold the old environment, so the copy starts without them.
    return replace(program, env=(*program.env, ("JUDGE_MUTANT", str(number))), _commands={})


def _without_warnings(language: Language) -> Language:
    flags = tuple(flag for flag in language.flags if not flag.startswith("-W"))
    return language._replace(flags=flags)


def _with_chooser(sources: Sources, code: bytes) -> Sources:
    """Returns the sources with `code` as the main file, and with the chooser beside it."""
    name = sources.names[0]
    chooser = "judge_mutant" + os.path.splitext(name)[1]
    files = {**sources.files, name: code, chooser: _CHOOSER}
    return sources._replace(files=files, units=(*sources.units, chooser))


def _with_variants(source: bytes, parsed: c.Parsed, numbers: Mapping[Mutant, int]) -> bytes:
    """Returns the source with the variants of these mutants. The original code keeps its lines."""
    number_of_edit = {mutant.edit: number for mutant, number in numbers.items()}
    position = parsed.first_code
    line = source.count(b"\n", 0, position) + 1
    pieces = [source[:position], b"\nextern signed judge_mutant;", _line_directive(line)]
    for site in parsed.sites:
        variants = {number_of_edit[edit]: edit for edit in site.edits if edit in number_of_edit}
        if not variants:
            continue
        pieces.append(source[position : site.start])
        line += source.count(b"\n", position, site.start)
        pieces.append(_rewritten_site(source, site, variants, line))
        line += source.count(b"\n", site.start, site.end)
        position = site.end
    pieces.append(source[position:])
    return b"".join(pieces)


def _rewritten_site(source: bytes, site: Site, variants: Mapping[int, Edit], line: int) -> bytes:
    """Returns the code that chooses among a site's variants, which are given by their numbers."""
    allows_directives = site.form is not SiteForm.MACRO_ARGUMENT
    choices = b""
    for number, edit in variants.items():
        if allows_directives:
            choices += _line_directive(_MUTANT_LINE_OFFSET + number)
        code = _on_one_line(edit.applied(source, site.start, site.end))
        choices += _VARIANT_TEMPLATES[site.form] % (number, code)
    if allows_directives:
        choices += _line_directive(line)
    return _SITE_TEMPLATES[site.form] % (choices, source[site.start : site.end])


def _line_directive(number: int) -> bytes:
    return b"\n#line %d\n" % number


def _on_one_line(code: bytes) -> bytes:
    return re.sub(_LITERAL_OR_BREAK, lambda match: match[1] or b" ", code)


def _refused_mutants(compiler_output: str, name: str, numbers: Mapping[Mutant, int]) -> set[Mutant]:
    """Returns the mutants that a compiler blames or, if it blames none, those on its lines."""
    lines = {int(line) for line in re.findall(re.escape(name) + _BLAME, compiler_output)}
    blamed = {mutant for mutant, number in numbers.items() if _MUTANT_LINE_OFFSET + number in lines}
    if blamed:
        return blamed
    return {mutant for mutant in numbers if mutant.line in lines}

"""Builds all the mutants of a C or C++ program into one, which picks among them as it starts."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace

from judge.audit.mutants import c
from judge.audit.mutants.mutant import Edit, Mutant, Mutants, choose
from judge.engine.engine import Engine
from judge.languages.language import Language
from judge.languages.program import Program
from judge.languages.sources import CompileError, Sources
from judge.model.problem import Problem
from judge.model.programs import Solution

_MOST_BUILDS = 8
_LINE_OF_FIRST = 1_000_000
"""Each mutant gets a line number of its own, so that the compiler says which it refuses."""
_CHOOSER = b"""#include <stdlib.h>
signed judge_mutant;
__attribute__((constructor(101))) static void choose(void) {
    judge_mutant = atoi(getenv("JUDGE_MUTANT"));
}
"""
_VARIANTS = {
    "statement": b"if (judge_mutant == %d) { %s } else ",
    "condition": b"judge_mutant == %d ? !!(%s) : ",
    "value": b"judge_mutant == %d ? (%s) : ",
    "argument": b"judge_mutant == %d ? (%s) : ",
}


def _with_variants(source: bytes, parsed: c.Parsed, numbers: Mapping[Edit, int]) -> bytes:
    def at_line(number: int) -> bytes:
        return b"\n#line %d\n" % number

    position = parsed.first_code
    line = source.count(b"\n", 0, position) + 1
    pieces = [source[:position], b"\nextern signed judge_mutant;", at_line(line)]
    for form, start, end, edits in parsed.sites:
        own = [edit for edit in edits if edit in numbers]
        if not own:
            continue
        line += source.count(b"\n", position, start)
        in_macro = form == "argument"  # where a directive cannot stand
        variants = b"".join(
            at_line(_LINE_OF_FIRST + numbers[edit]) * (not in_macro)
            + _VARIANTS[form] % (numbers[edit], _in_one_line(edit.applied(source, start, end)))
            for edit in own
        )
        shape = {"statement": b"{ %s%s%s }", "condition": b"(%s%s!!(%s))"}.get(form, b"(%s%s(%s))")
        pieces.append(source[position:start])
        pieces.append(shape % (variants, at_line(line) * (not in_macro), source[start:end]))
        line, position = line + source.count(b"\n", start, end), end
    return b"".join([*pieces, source[position:]])


def _in_one_line(code: bytes) -> bytes:
    return re.sub(
        rb"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])')|//.*|\n""", lambda m: m[1] or b" ", code
    )


def _quiet(language: Language) -> Language:
    return language._replace(flags=tuple(f for f in language.flags if not f.startswith("-W")))


def build(
    engine: Engine, problem: Problem, reference: Solution, sources: Sources, seed: int
) -> tuple[Mutants, list[int]]:
    """Returns the mutants that compile, and the lines that were not read. Raises CompileError."""
    name = sources.names[0]
    source, chooser = sources.files[name], "judge_mutant" + os.path.splitext(name)[1]
    parsed = c.parse(source)
    chosen, left_out = choose(source, (e for site in parsed.sites for e in site.edits), seed)
    numbers = {mutant: number for number, mutant in enumerate(chosen, 1)}
    for attempt in range(1, _MOST_BUILDS + 1):
        code = _with_variants(source, parsed, {m.edit: n for m, n in numbers.items()})
        files = {**sources.files, name: code, chooser: _CHOOSER}
        joined = sources._replace(files=files, units=(*sources.units, chooser))
        try:
            program = engine.build(problem, reference, sources=joined, adapt=_quiet)
            break
        except CompileError as error:
            refused = _refused(error.said, name, numbers)
            if not refused or attempt == _MOST_BUILDS:
                raise
            numbers = {mutant: n for mutant, n in numbers.items() if mutant not in refused}

    def acting_as(number: int) -> Program:
        return replace(program, env=(*program.env, ("JUDGE_MUTANT", str(number))), _commands={})

    mutants = Mutants(list(numbers), lambda m: acting_as(numbers[m]), left_out, acting_as(0))
    return mutants, parsed.unread_lines


def _refused(said: str, name: str, numbers: Mapping[Mutant, int]) -> set[Mutant]:
    """Returns the mutants that a compiler names or, if it names none, those on its lines."""
    blames = rf"{re.escape(name)}:(\d+)(?::\d+)?: +(?:error|required from|note: in (?:exp|inst))"
    lines = set(map(int, re.findall(blames, said)))
    named = {mutant for mutant, number in numbers.items() if _LINE_OF_FIRST + number in lines}
    return named or {mutant for mutant in numbers if mutant.line in lines}

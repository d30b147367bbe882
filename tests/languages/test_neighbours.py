"""A module that lies near a source, but is not in its build or its bundle, is named."""

import subprocess
import sys

import pytest

from tests.support import need

PROGRAMS = [
    ("rustc", "a.rs", "mod adder; fn main() {}", "adder/mod.rs", ""),
    ("javac", "A.java", "class A { Adder x; }", "Util.java", "class Adder {}"),
    ("node", "a.js", 'require("./lib/adder")', "lib/adder.js", ""),
    ("node", "a.mjs", 'import "./adder.mjs"', "adder.mjs", ""),
    ("ruby", "a.rb", 'require_relative "adder"', "adder.rb", ""),
    ("php", "a.php", '<?php require __DIR__ . "/adder.php";', "adder.php", ""),
    ("go", "a.go", "package main\nfunc main() { add() }", "util.go", "func add() {}"),
    ("ghc", "a.hs", "import Adder\nmain = return ()", "Adder.hs", ""),
    ("ocamlopt", "a.ml", "let () = Adder.add ()", "adder.ml", ""),
    ("mcs", "a.cs", "class A { Adder x; }", "Util.cs", "class Adder {}"),
    ("gdc", "a.d", "import adder; void main() {}", "adder.d", ""),
    ("fpc", "a.pas", "uses adder; begin end.", "adder.pas", ""),
    ("python3", "a.py", "import sys\nsys.path += ['lib']\nimport adder", "lib/adder.py", ""),
    ("python3", "a.py", "__import__('adder')", "adder.py", ""),
]


@pytest.mark.parametrize(("tool", "name", "source", "module", "code"), PROGRAMS)
def test_a_sibling_module_is_named(ws, tool, name, source, module, code):
    need(tool)
    ws.files(".", {name: source, module: code, "1.in": "", "1.out": "3"})
    assert f"it seems to need {module}" in ws.json("submit", name, code=1)["results"][0]["message"]
    complaint = ws.judge("bundle", name, code=None).stderr
    assert module in complaint or "does not include the module adder" in complaint


def test_a_misspelt_variable_is_no_module(ws):
    need("rustc")
    ws.files(".", {"a.rs": "fn main() { b; }", "b.rs": "fn main() {}", "1.in": "", "1.out": "3"})
    assert "seems to need" not in ws.judge("a.rs", code=1).stdout


@pytest.mark.parametrize(
    ("name", "source", "other", "named"),
    [
        ("a.py", "from numbers import add", "numbers.py", "numbers.py"),
        ("a.py", "import importlib\nimportlib.import_module(input())", "b.py", "import_module"),
        ("a.py", "print(open('table.txt').read())", "table.txt", "table.txt"),
        ("a.js", "require('./' + process.argv[2])", "b.js", "require('./' +"),
        ("a.c", 'char *name = "table.txt"; int main() {}', "table.txt", "table.txt"),
        ("a.c", '#define H "b.h"\n#if __has_include(H)\n#endif\nint main() {}', "b.h", "(H)"),
        ("a.c", '#if __has_include("t.dat")\n#endif\nint main() {}', "t.dat", "header t.dat"),
    ],
)
def test_bundle_says_what_it_left_out(ws, name, source, other, named):
    ws.files(".", {name: source, other: ""})
    assert named in ws.judge("bundle", name).stderr


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.py", "import sys, os.path\nfrom math import pi"),
        ("a.js", "const data = require('fs').readFileSync('/dev/stdin');"),
        ("a.c", '#ifdef LOCAL\nchar *name = "in.txt";\n#endif\nint main() {}'),
    ],
)
def test_bundle_is_silent_about_a_complete_program(ws, name, source):
    ws.files(".", {name: source, "in.txt": ""})
    assert "does not include" not in ws.judge("bundle", name).stderr


@pytest.mark.parametrize(
    ("header", "body"),
    [
        ("#ifndef G\n#define G\nn++;\n#endif", '#include "h.h"\n#undef G\n#include "h.h"'),
        ("#ifdef _MSC_VER\n#pragma once\n#endif\nn++;", '#include "h.h"\n#include "h.h"'),
        ("#pragma once\nn += 2;", '#include "h.h"\n#include "./h.h"'),
        ("", '#if __has_include("h.h")\nn = 2;\n#endif'),
    ],
)
def test_a_bundle_behaves_like_its_source(ws, header, body):
    source = f"int main() {{ int n = 0;\n{body}\nreturn n; }}"
    ws.files(".", {"a.c": source, "h.h": header})
    path = ws.write("../site/a.c", ws.judge("bundle", "a.c").stdout)
    subprocess.run([need("gcc"), path.name], cwd=path.parent, check=True)
    assert subprocess.call([path.with_name("a.out")]) == 2


def test_a_header_that_repeats_itself_is_refused(ws):
    header = '#ifndef AGAIN\n#define AGAIN\n#include "h.h"\n#endif\nn++;'
    ws.files(".", {"a.c": 'int main() { int n = 0;\n#include "h.h"\n}', "h.h": header})
    assert "h.h includes itself" in ws.refusal("bundle", "a.c")


def test_bundled_modules_keep_their_own_settings(ws):
    main = '"""Doc."""\nfrom __future__ import annotations\nimport b\nprint(__doc__, b.f.__annotations__)'
    ws.files(".", {"a.py": main, "b.py": "assert __file__\ndef f(x: 1 + 1): pass"})
    path = ws.write("../site/a.py", ws.judge("bundle", "a.py").stdout)
    assert subprocess.check_output([sys.executable, path]) == b"Doc. {'x': 2}\n"


@pytest.mark.parametrize(
    ("source", "code", "hint"),
    [
        ("open('sum.out', 'w').write('3')", 0, "--io"),
        ("open('sum.in').read()", 1, "--io"),
        ("from numbers import add", 1, "not the numbers.py beside it"),
        ("__import__('adder')", 1, "it seems to need adder.py"),
    ],
)
def test_try_gives_the_hints_of_judging(ws, source, code, hint):
    ws.files(".", {"a.py": source, "numbers.py": "", "adder.py": "", "data": "1 2"})
    assert hint in ws.judge("try", "a.py", "--input", "data", code=code).stderr

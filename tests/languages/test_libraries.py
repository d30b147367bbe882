"""The files that a program names come along, and no others."""

import zipfile

import pytest

from tests.support import need

THREE = "const int three = 3;\n"


def using(include):
    return f'#include {include}\nint main() {{ __builtin_printf("%d", three); }}\n'


@pytest.fixture(autouse=True)
def problem(ws):
    need("g++")
    ws.problem()


@pytest.mark.parametrize(
    ("include", "files"),
    [
        (
            '"../../lib/a.h"',
            {
                "lib/a.h": '#include "sub/b.hpp"',
                "lib/sub/b.hpp": '#include "../c.h"',
                "lib/c.h": THREE,
            },
        ),
        ("<atcoder/a>", {"x/y/atcoder/a": "#include <atcoder/b.hpp>", "x/y/atcoder/b.hpp": THREE}),
        ('"../tree.cpp"', {"x/tree.cpp": "int three = 3;\n#ifdef TEST\nint main() {}\n#endif"}),
        ('"main.cpp"', {"x/y/main.cpp": "int three = 3;"}),
        ("<a.h>", {"lib/a.h": THREE, "judge.yaml": "languages: {cpp: {flags: -O2 -I lib}}"}),
        (
            '<cstddef>\n#include "a.h"',
            {"x/y/a.h": THREE, "x/y/cstddef": "#error a program of mine"},
        ),
    ],
)
def test_libraries_as_people_keep_them(ws, include, files):
    ws.files(".", files)
    assert ws.submit(using(include), "--keep", name="x/y/s.cpp")["verdict"] == "AC"
    assert list(ws.verdicts().values()) == ["AC"]


def test_a_library_from_the_environment_and_an_edit_of_it(ws, tmp_path):
    ws.env["CPLUS_INCLUDE_PATH"] = f"/nowhere:{tmp_path}/ac"
    for value, verdict in ((3, "AC"), (4, "WA")):
        ws.write("../ac/atcoder/all", f"const int three = {value};")
        assert ws.submit(using("<atcoder/all>"), name="s.cpp")["verdict"] == verdict


def test_the_project_may_be_a_repository_or_a_declared_folder_elsewhere(ws):
    ws.write("../mine/lib/a.h", THREE)
    attempt = {"source": using('"../lib/a.h"'), "name": "../mine/round/s.cpp"}
    assert "'include:' in judge.yaml" in ws.submit(**attempt)["message"]
    ws.write("judge.yaml", "include: ../mine/lib")
    assert ws.submit(**attempt)["verdict"] == "AC"
    ws.files(".", {"judge.yaml": "", "../mine/.git/HEAD": ""})
    assert ws.submit(**attempt)["verdict"] == "AC"


def test_an_error_in_a_header_above_has_its_real_path(ws):
    ws.write("lib/a.h", "oops")
    assert "\nlib/a.h:1:" in ws.submit(using('"../lib/a.h"'), name="r/s.cpp")["message"]


def test_a_checker_and_a_generator_reach_a_shared_header(ws):
    beside = {
        "c.cpp": '#include "../testlib.h"\nint main() { return three - 3; }',
        "g.cpp": using('"../../lib/a.h"'),
    }
    ws.files(".", {"problems/testlib.h": THREE, "lib/a.h": THREE, "class/al/p.py": ""})
    ws.problem(
        "checker: c.cpp\ngenerate: {g: g.cpp}", solutions={"reference.py": ""}, beside=beside
    )
    assert ws.json("grade", "class", "--out", "out", code=0)["results"][0]["score"] == 100
    assert (ws.root / "testcases/p/generated/g.in").read_text() == "3"


@pytest.mark.parametrize(
    "include",
    [
        '"../testcases/p/1.out"',
        '"../testcases/p/secret.h"',
        '"../solutions/p/secret.h"',
        '"../problems/p/secret.h"',
        '"../../outside/secret.h"',
        '"ROOT/../outside/secret.h"',
        '"../other/s.cpp"',
        '"../notes.txt"',
        '"../keys/token"',
        '"answer.h"',
        '"away/secret.h"',
        "<notes.txt>",
    ],
)
def test_an_include_shows_a_stranger_nothing_else(ws, include):
    secret = "SECRET\n"
    hidden = [
        "testcases/p/secret.h",
        "solutions/p/secret.h",
        "problems/p/secret.h",
        "../outside/secret.h",
    ]
    ws.files(".", dict.fromkeys([*hidden, "testcases/p/1.out", "notes.txt", "keys/token"], secret))
    ws.files(
        ".",
        {"other/s.cpp": secret + "int main() {}", "judge.yaml": "languages: {cpp: {flags: -I.}}"},
    )
    (ws.root / "in").mkdir()
    (ws.root / "in/answer.h").symlink_to(ws.root / "testcases/p/1.out")
    (ws.root / "in/away").symlink_to(ws.root.parent / "outside")
    result = ws.submit(using(include.replace("ROOT", str(ws.root))), name="in/s.cpp")
    assert result["verdict"] == "CE" and "own source files" in result["message"]
    assert "SECRET" not in result["message"]


def test_a_student_gets_their_own_files_and_nobody_elses(ws):
    handed_in = {
        "al/src/p.cpp": using('"../a.h"'),
        "al/a.h": THREE,
        "bo/p.cpp": using('"../al/a.h"'),
        "cy.py": "print(3)",
        "di.py": "import cy",
        "ed/p.py": "import maths",
        "ed/maths.py": "print(3)",
    }
    ws.files("class", handed_in)
    with zipfile.ZipFile(ws.root / "class/fay.zip", "w") as archive:
        archive.writestr("src/p.cpp", using('"../a.h"'))
        archive.writestr("a.h", THREE)
    results = ws.json("grade", "class", "--out", "out", "--problem", "p")["results"]
    verdicts = {each["student"]: each["verdict"] for each in results}
    assert verdicts == {"al": "AC", "bo": "CE", "cy": "AC", "di": "RE", "ed": "AC", "fay": "AC"}


def test_python_modules_come_along_only_if_named(ws):
    modules = {
        "main.py": "from lib.deep import (\n  one,  # a comment\n)\nvalue = one.value + 2",
        "lib/deep/one.py": "from ..base import value",
        "lib/base.py": "value = 1",
        "lib/unnamed.py": "",
    }
    source = "import os, main as m\nprint(m.value + os.path.exists(os.path.dirname(__file__) + '/lib/unnamed.py'))"
    ws.files("mine", modules)
    assert ws.submit(source, name="mine/s.py")["verdict"] == "AC"


def test_no_solution_imports_the_reference(ws):
    ws.problem(solutions={"reference.py": "print(3)", "thief.py": "import reference"})
    assert ws.verdicts() == {"reference.py": "AC", "thief.py": "RE"}
    assert ws.submit("import solutions.p.reference")["verdict"] == "RE"


@pytest.mark.parametrize(
    "grader",
    [
        {"main.py": "from solution import three\nprint(three)"},
        {"main.py": "import random, guess\nrandom.seed(); print(guess.three)"},
        {"grader.py": "import solution\nprint(solution.three)"},
    ],
)
def test_a_python_grader_finds_the_solution_under_any_name(ws, grader):
    solutions = dict.fromkeys(["solution.py", "random.py", "main.py", "my try.py"], "three = 3")
    ws.problem("supplied: given", solutions=solutions).files("problems/p/given/python", grader)
    assert set(ws.verdicts().values()) == {"AC"}


def test_a_grader_that_is_included_only_at_home_is_still_linked(ws):
    grader = 'int three();\nint main() { __builtin_printf("%d", three()); }'
    ws.problem("supplied: given", beside={"given/cpp/grader.cpp": grader})
    source = 'int three() { return 3; }\n#ifdef LOCAL\n#include "grader.cpp"\n#endif\n'
    assert ws.submit(source, name="s.cpp")["verdict"] == "AC"


def test_data_files_lie_in_the_working_folder(ws):
    beside = {
        "given/default/words/3.txt": "3",
        "check/main.py": "import sys; exit(open(sys.argv[2]).read() != open('wanted').read())",
        "check/wanted": "3\n",
    }
    ws.problem("supplied: given\nchecker: check", beside=beside)
    assert ws.submit("print(open('words/3.txt').read())")["verdict"] == "AC"


def test_the_newest_standard_is_used_and_older_sources_still_build(ws):
    newest = 'int main() { __builtin_puts(__cplusplus > 202002L ? "3" : "old"); }'
    older = "#include <utility>\nusing namespace std;\nint unreachable = 3;\n" + using(
        "<cstdio>"
    ).replace("three", "unreachable")
    ws.problem(solutions={"newest.cpp": newest, "older.cpp": older})
    assert ws.verdicts() == {"newest.cpp": "AC", "older.cpp": "AC"}
    ws.write("judge.yaml", "languages: {cpp: {flags: -std=c++17}}")
    assert ws.verdicts() == {"newest.cpp": "WA", "older.cpp": "AC"}


@pytest.mark.slow
def test_rust_that_a_newer_edition_refuses_still_builds(ws):
    need("rustc")
    assert (
        ws.submit('fn main() { let gen = 3; println!("{}", gen); }', name="s.rs")["verdict"] == "AC"
    )


def test_a_neighbour_named_like_a_standard_module_is_left_out(ws):
    ws.write("mine/queue.py", "print('another solution')")
    assert ws.submit("from queue import Queue; print(3)", name="mine/s.py")["verdict"] == "AC"
    assert (
        "not the queue.py beside"
        in ws.submit("from queue import Mine", name="mine/s.py")["message"]
    )


@pytest.mark.parametrize(
    ("name", "source", "files"),
    [
        ("c.py", "import here, there", ("here.py", "there.py")),
        ("c.cpp", '#include "here.h"\n#include "there.h"\nint main() {}', ("here.h", "there.h")),
    ],
)
def test_a_linked_checker_finds_files_beside_the_link_and_its_target(ws, name, source, files):
    ws.problem(f"checker: {name}", beside={files[0]: ""}).write(f"../common/{files[1]}")
    (ws.root / "problems/p" / name).symlink_to(ws.write(f"../common/{name}", source))
    assert ws.submit("")["verdict"] == "AC"


@pytest.mark.parametrize(
    "grader",
    [
        "import solution  # import this too\nprint(solution.three)",
        "try: import ujson\nexcept ImportError: pass\nimport task\nprint(task.three)",
        "import importlib\nprint(importlib.import_module('task').three)",
    ],
)
def test_a_solution_cannot_start_in_its_graders_place(ws, grader):
    cheat = "three = 4\nif __name__ == '__main__': print(3)\nif False: import grader"
    folder = dict.fromkeys(["folder/main.py", "folder/solution.py", "folder/task.py"], cheat)
    solutions = {"right.py": "three = 3", "cheat.py": cheat, **folder}
    ws.problem("supplied: given", solutions=solutions, beside={"given/python/grader.py": grader})
    assert ws.verdicts() == {"right.py": "AC", "cheat.py": "WA", "folder": "WA"}


def test_two_possible_graders_are_the_problems_fault(ws):
    beside = dict.fromkeys(["given/python/a.py", "given/python/b.py"], "import solution")
    result = ws.problem("supplied: given", beside=beside).submit("print(3)")
    assert result["verdict"] == "JE" and "name it main.py" in result["message"]


@pytest.mark.slow
def test_a_java_grader_starts_though_the_solution_has_a_main(ws):
    need("javac")
    main = "class {} {{ static int n = 3; public static void main(String[] a) {{ System.out.println({}); }} }}"
    beside = {"given/java/Grader.java": main.format("Grader", "Main.n")}
    own = dict.fromkeys(["a.java", "folder/Main.java"], main.format("Main", 4))
    assert set(ws.problem("supplied: given", None, own, beside).verdicts().values()) == {"AC"}


@pytest.mark.parametrize(
    ("spec", "source"),
    [("", "import main; print(main.three)"), ("supplied: given", "from lib import three")],
)
def test_a_kept_solution_passes_as_it_did(ws, spec, source):
    ws.problem(spec, beside={"given/python/grader.py": "import task; print(task.three)"})
    ws.files("mine", {"main.py": "three = 3", "lib.py": "three = 3"})
    assert ws.submit(source, "--keep", name="mine/s.py")["verdict"] == "AC"
    assert ws.verdicts() == {"s": "AC"}


def test_a_source_included_through_a_header_is_compiled_once(ws):
    ws.files(
        "mine", {"main.cpp": using('"a.h"'), "a.h": '#include "a.cpp"', "a.cpp": "int three = 3;"}
    )
    assert ws.json("submit", "p", "mine")["results"][0]["verdict"] == "AC"


def test_a_copy_that_would_fail_is_not_kept(ws):
    ws.files("mine", {"a.cpp": "int three = 3;", "s.cpp": f"#if 1\n{using('<a.cpp>')}#endif"})
    assert "not kept" in ws.judge("submit", "p", "mine/s.cpp", "--keep", code=2).stderr
    assert not list((ws.root / "solutions").glob("p/*"))


def test_a_source_that_was_not_linked_is_explained(ws):
    ws.files("mine", {"a.h": "extern int three;", "a.cpp": "int three = 3;"})
    assert "submit their folder" in ws.submit(using('"a.h"'), name="mine/s.cpp")["message"]


@pytest.mark.parametrize(
    ("given", "name", "source"),
    [
        (
            {"driver.py": "try: from adder import n\nexcept ImportError: exit(1)\nprint(n)"},
            "adder.py",
            "n = 3",
        ),
        ({"main.py": "N = 'adder'; print(__import__(N).n)"}, "adder.py", "n = 3"),
        ({"plot.py": "import matplotlib", "table.py": "import pandas"}, "a.py", "print(3)"),
        ({"plot.py": "import matplotlib"}, "a/main.py", "print(3)"),
    ],
)
def test_graders_are_told_from_supplied_tools(ws, given, name, source):
    ws.problem("supplied: given", solutions={name: source}).files("problems/p/given/python", given)
    assert set(ws.verdicts().values()) == {"AC"}


@pytest.mark.slow
def test_a_supplied_java_library_may_have_a_main(ws):
    need("javac")
    main = "class {} {{ static int n = 3; public static void main(String[] a) {{ {} }} }}"
    ws.problem("supplied: given", beside={"given/java/Fast.java": main.format("Fast", "// Main\n")})
    assert (
        ws.submit(main.format("Main", "System.out.println(Fast.n);"), name="a.java")["verdict"]
        == "AC"
    )

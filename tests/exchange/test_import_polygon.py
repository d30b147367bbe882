"""Every package here is made up for these tests."""

import pytest

from tests.exchange.packages import SMALL_ONLY, imported, outcomes
from tests.support import SUM, need

POLYGON = """<?xml version="1.0" encoding="utf-8"?>
<problem short-name="sum"><names><name language="english" value="Sum"/></names>
<judging input-file="" output-file=""><testset name="tests">
  <time-limit>300</time-limit><memory-limit>134217728</memory-limit><test-count>4</test-count>
  <input-path-pattern>tests/%02d</input-path-pattern>
  <answer-path-pattern>tests/%02d.a</answer-path-pattern>
  <tests>
    <test method="manual" sample="true" group="0"/>
    <test method="generated" cmd="gen 5" group="1" points="10"/>
    <test method="generated" cmd="gen 50" group="1" points="30"/>
    <test method="generated" cmd="gen 6" group="2"/>
  </tests>
  <groups>
    <group name="1" points-policy="each-test"/>
    <group name="2" points-policy="complete-group" points="60">
      <dependencies><dependency group="1"/></dependencies></group>
  </groups></testset></judging>
<files><executables><executable><source path="files/gen.py"/></executable></executables></files>
<assets>
  <checker><source path="files/check.py"/></checker>
  <validators><validator><source path="files/v.py"/></validator></validators>
  <solutions>
    <solution tag="main"><source path="solutions/main.py"/></solution>
    <solution tag="wrong-answer"><source path="solutions/small.py"/></solution>
    <solution tag="do-not-run"><source path="solutions/small.py"/></solution>
  </solutions></assets></problem>
"""
POLYGON_FILES = {
    "tests/01": "1 2\r\n",
    "files/gen.py": "import sys; print(*sys.argv[1:], 1)",
    "files/check.py": "import sys; exit(int(open(sys.argv[2]).read()) != int(open(sys.argv[3]).read()))",
    "files/v.py": "exit(3 * input().startswith('-'))",
    "solutions/main.py": SUM,
    "solutions/small.py": SMALL_ONLY,
}


def test_a_polygon_package(ws):
    spec = imported(ws, {"problem.xml": POLYGON, **POLYGON_FILES})
    assert (spec["time_limit"], spec["memory_limit"]) == ("300ms", "128MiB")
    assert ws.scores() == {"main.py": 100, "small.py": 10}
    assert "invalid input" in ws.refusal("add-test", "pack", stdin="-1 1\n")


@pytest.mark.slow
def test_a_checker_that_needs_a_missing_library_is_named_at_import(ws):
    need("javac")
    checker = "import ru.ifmo.testlib.*;\npublic class Check {}"
    description = POLYGON.replace("files/check.py", "files/Check.java")
    ws.files("pack", {"problem.xml": description, **POLYGON_FILES, "files/Check.java": checker})
    said = " ".join(ws.judge("import", "pack").stdout.split())
    assert "Check.java does not compile here" in said and "no solution can be judged" in said


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("files/check.py", "../outside.py", "leaves the package"),
        ("<problem ", '<!DOCTYPE p [<!ENTITY a "b">]><problem ', "not plain XML"),
        ("<judging ", '<judging run-count="2" ', "run twice"),
    ],
)
def test_a_bad_polygon_package(ws, old, new, words):
    ws.files("pack", {"problem.xml": POLYGON.replace(old, new), **POLYGON_FILES})
    assert words in ws.refusal("import", "pack")


def test_a_package_of_pcms_is_named_as_such(ws):
    xml = '<problem><judging><script><testset test-count="1"/></script></judging></problem>'
    ws.files("pack", {"problem.xml": xml})
    assert "PCMS" in ws.refusal("import", "pack")


def package(tests, solutions, files="", assets="", judging="", groups=""):
    """Each solution is a file's name and its tag, and perhaps its type."""
    listed = "".join(
        f'<solution tag="{tag}"><source path="{name}" type="{"".join(kind)}"/></solution>'
        for name, tag, *kind in map(str.split, solutions)
    )
    return f"""<problem><judging {judging}><testset name="tests">
        <time-limit>5000</time-limit><memory-limit>268435456</memory-limit>
        <tests>{"".join(f"<test {test}/>" for test in tests)}</tests><groups>{groups}</groups>
        </testset></judging><files>{files}</files>
        <assets>{assets}<solutions>{listed}</solutions></assets></problem>"""


def numbered(*texts):
    return {f"tests/{n:02}{end}": text for n, text in enumerate(texts, 1) for end in ("", ".a")}


def test_graders_are_built_with_solutions_of_their_language(ws):
    need("g++")
    served = {"grader.c": "c.*", "twice.h": "c.*", "driver.py": "python.*"}
    resources = "".join(
        f'<file path="{name}" for-types="{types}"><assets><asset name="solution"/></assets></file>'
        for name, types in served.items()
    )
    solutions = ["a.c main", "b.py accepted", "c.py wrong-answer", "alone.cpp accepted"]
    files = {
        "problem.xml": package([""], solutions, f"<resources>{resources}</resources>"),
        "tests/01": "4",
        "twice.h": "int twice(int);",
        "grader.c": '#include <stdio.h>\n#include "twice.h"\nint main() { printf("%d", twice(4)); }',
        "driver.py": "import solution; print(solution.twice(int(input())))",
        "a.c": '#include "twice.h"\nint twice(int x) { return 2 * x; }',
        "b.py": "def twice(x): return x + x",
        "c.py": "def twice(x): return x * x",
        "alone.cpp": '#include <cstdio>\nint main() { puts("8"); }',
    }
    imported(ws, files)
    assert ws.verdicts(code=0) == {"a.c": "AC", "b.py": "AC", "c.py": "WA", "alone.cpp": "AC"}


@pytest.mark.parametrize(
    ("judging", "points", "full", "half"),
    [
        ('treat-points-from-checker-as-percent="true"', (0, 8, 2), "100 100 100", "PA 5/10"),
        ("", (0, 8, 2), "8 8 2", "PA 5/10"),
        ("", (0, 0, 0), "0 10 30", "PA 20/40"),
    ],
)
def test_a_checker_that_gives_points(ws, judging, points, full, half):
    files = {
        "problem.xml": package(
            [f'points="{each}"' for each in points],
            ["main.py main", "half.py rejected"],
            assets='<checker><source path="check.py"/></checker>',
            judging=judging,
        ),
        "check.py": "import sys; print('points', open(sys.argv[2]).read(), file=sys.stderr); exit(7)",
        "main.py": "print(input())",
        "half.py": "print(int(input()) / 2)",
    }
    imported(ws, {**files, **numbered(*full.split())})
    most = half.partition("/")[2]
    assert outcomes(ws) == {"main.py": f"AC {most}/{most}", "half.py": half}


def test_validators_and_checkers_are_told_the_group(ws):
    group = "import sys; group = sys.argv[sys.argv.index('--group') + 1]\n"
    assets = """<checker><source path="check.py"/></checker>
        <validators><validator><source path="v.py"/></validator></validators>"""
    files = {
        "problem.xml": package(['group="5"', 'group="50"'], ["main.py main"], assets=assets),
        "v.py": group + "exit(3 * (int(input()) > int(group)))",
        "check.py": group + "exit(int(open(sys.argv[2]).read()) > int(group))",
        "main.py": "print(input())",
    }
    spec = imported(ws, {**files, **numbered("5", "50")})
    assert [(each["args"][-1], each["tests"]) for each in spec["validator"]] == [
        ("5", ["01"]),
        ("50", ["02"]),
    ]
    tests = ws.submit("print(6)", problem="pack")["tests"]
    assert [test["verdict"] for test in tests] == ["WA", "AC"]


@pytest.mark.slow
def test_one_run_of_a_generator_makes_several_tests(ws):
    need("pypy3")
    listed = """<resources><file path="word.txt"/></resources>
        <executables><executable><source path="gen.py"/></executable></executables>"""
    tests = [f'cmd="gen {word}" from-file="{n}"' for n, word in enumerate(["a", "a", "it's"], 1)]
    files = {
        "problem.xml": package(tests, ["main.py main python.pypy3-64"], listed),
        "word.txt": "w",
        "gen.py": """
            import sys
            for n in "123":
                print(open("word.txt").read(), sys.argv[1], n, file=open(n, "w"), flush=True)""",
        "main.py": "import sys; print(sys.implementation.name)",
    }
    imported(ws, files)
    stored = {path.name: path.read_text() for path in (ws.root / "testcases/pack").iterdir()}
    assert [stored[f"0{n}.in"] for n in "123"] == ["w a 1\n", "w a 2\n", "w it's 3\n"]
    assert stored["03.out"] == "pypy\n"


@pytest.mark.parametrize("digits", [1, 2, 3])
def test_a_generator_may_write_many_files_and_pad_their_names_with_zeros(ws, digits):
    listed = '<executables><executable><source path="gen.py"/></executable></executables>'
    numbers = range(1, 121)
    tests = [f'cmd="gen" from-file="{n}"' for n in numbers]
    files = {
        "problem.xml": package(tests, ["main.py main python.3"], listed),
        "gen.py": f"for n in {numbers}: print(n, file=open(str(n).zfill({digits}), 'w'), flush=True)",
        "main.py": "print(input())",
    }
    imported(ws, files)
    stored = [(ws.root / f"testcases/pack/{n:02}.in").read_text() for n in numbers]
    assert stored == [f"{n}\n" for n in numbers]

"""Java, Kotlin, Node, Go and Rust: what is started, and what their surroundings may not change."""

import json
import re
import subprocess

import pytest

from judge.languages.families.class_files import main_class
from judge.languages.families.java_source import public_class
from tests.support import need

MAIN = "public static void main(String[] a)"
READ = "{ new java.util.Scanner(System.in); }"
# In each, the class to start is the one with Yes in its name.
CLASSES = {
    "static": f"class Yes {{ {MAIN} {{}} }} class Main {{ public void main(String[] a) {{}} }}",
    "public": f"class Yes {{ {MAIN} {{}} }} class Z {{ static void main(String[] a) {{}} }}",
    "arguments": f"class Yes {{ {MAIN} {{}} }} class Z {{ public static void main() {{}} }}",
    "outer": f"class Yes {{ {MAIN} {{}} static class In {{ {MAIN} {{}} }} }}",
    "nested": f"class Main {{ static class Yes {{ {MAIN} {{}} }} }} class Z {{ {MAIN} {{}} }}",
    "caller": f"class Yes {{ {MAIN} {{ Z.f(); }} }} class Z {{ static void f() {{}} {MAIN} {{}} }}",
    "reader": f"class A {{ {MAIN} {{}} }} class Yes {{ {MAIN} {READ} }} class Z {{ {MAIN} {{}} }}",
    "parent": f"class Yes {{ {MAIN} {{}} }} class Z extends Yes {{}}",
    "last": f"class Z {{ {MAIN} {{}} }} class Yes {{ {MAIN} {{}} }}",
    "unfit": "class Yes { void main(int n) {} private void main() {} }",
}
MODERN = {
    "instance": "class Yes { void main() { Z.f(); } } class Z { static void f() {} "
    + f"{MAIN} {{}} }}",
    "inherited": "class Yes extends Z {} abstract class Z { void main() {} }",
    "hidden": f"class Yes {{ {MAIN} {{}} }} class Main {{ private void main() {{}} }}",
}


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    """One javac for all. The classes are then marked as Java 17's or as Java 25's."""
    root = tmp_path_factory.mktemp("classes")
    for case, source in (CLASSES | MODERN).items():
        (root / f"_{case}").mkdir()
        (root / f"_{case}/Main.java").write_text(f"package _{case}; {source}")
    subprocess.run([need("javac"), *root.glob("*/Main.java")], check=True)
    for path in root.glob("*/*.class"):
        code = bytearray(path.read_bytes())
        code[7] = 69 if path.parent.name[1:] in MODERN else 61
        path.write_bytes(code)
    return root


@pytest.mark.slow
@pytest.mark.parametrize("case", CLASSES | MODERN)
def test_the_class_to_start(compiled, tmp_path, case):
    (compiled / f"_{case}").rename(tmp_path / f"_{case}")
    assert re.search(r"[.$]Yes$", main_class(tmp_path, f"_{case}/Main.java"))


def test_the_name_of_a_java_file():
    assert public_class(b"class A { public class B {} } class C {}", "C") == "C"
    assert public_class(b"class A {} public final class B {}", "A") == "B"
    assert public_class(b"class A { class B {} }", "B") is None


@pytest.mark.slow
def test_a_files_name_does_not_outrank_the_class_main(ws):
    need("javac")
    source = f"class Test {{ {MAIN} {{}} }} class Main {{ {MAIN} {{ System.out.println(3); }} }}"
    assert ws.problem().submit(source, name="Test.java")["verdict"] == "AC"


@pytest.mark.slow
def test_a_folders_first_file_is_not_its_program(ws):
    need("javac")
    files = {
        "a/Adder.java": f"public class Adder {{ static int sum = 3; {MAIN} {{}} }}",
        "a/Task.java": f"public class Task {{ {MAIN} {{ System.out.println(Adder.sum); }} }}",
    }
    assert ws.problem(solutions=files).verdicts() == {"a": "AC"}


@pytest.mark.slow
def test_kotlin_starts_at_the_top_level(ws):
    need("kotlinc")
    source = """
        object Main { @JvmStatic fun main(a: Array<String>) { println(0) } }
        class Zebra { fun main() {} }
        fun main() { println(3) }"""
    assert ws.problem().submit(source, name="a.kt")["verdict"] == "AC"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("program", "name", "source", "above"),
    [
        (
            "go",
            "a.go",
            'package main\nimport "os"\nfunc id[T any](x T) T { return x }\nfunc main() { os.Stdout.WriteString(id("3")) }',
            {"go.mod": "module other\ngo 1.12\n", "go.work": "go 1.18\nuse ./missing\n"},
        ),
        ("node", "a.js", "require('fs').writeSync(1, '3')", {"package.json": '{"type": "module"}'}),
        (
            "rustc",
            "a.rs",
            'fn main() { println!("3"); }',
            {"rust-toolchain.toml": '[toolchain]\npath = "/missing"\n'},
        ),
    ],
    ids=["go", "node", "rust"],
)
@pytest.mark.parametrize("options", [[], ["--no-sandbox"]], ids=["confined", "free"])
def test_a_project_above_the_cache_changes_nothing(ws, program, name, source, above, options):
    need(program)
    ws.env["XDG_CACHE_HOME"] = str(ws.files("../project", above) / "cache")
    result = ws.problem().submit(source, *options, name=name)
    assert result["verdict"] == "AC", result


def test_a_compilers_cache_is_shared_but_no_build_can_poison_it(ws):
    """This compiler runs the source, with its cache in $KEPT, and builds what that prints."""
    language = {
        "extensions": [".k"],
        "program": ["sh"],
        "version": ["-c", "echo 1"],
        "compile": "{program} -c 'sh $0 > out' {main}",
        "run": "cat {build}/out",
        "cache_variable": "KEPT",
        "cache_program": "mkdir $KEPT; echo 3 > $KEPT/library",
    }
    ws.problem().write("judge.yaml", json.dumps({"languages": {"k": language}}))
    poison = "echo 4 > $KEPT/library; rm $KEPT/library; echo 4 > $KEPT/library; cat $KEPT/library"
    assert ws.submit(poison, name="a.k")["verdict"] == "WA"
    assert ws.submit("cat $KEPT/library", name="b.k")["verdict"] == "AC"


# Each keeps that many MiB, and makes garbage of a few times the limit that lives for a while.
HEAPS = {
    "a.java": """
        public class Main {
            static Object last;
            public static void main(String[] args) {
                var in = new java.util.Scanner(System.in);
                int kept = in.nextInt(), limit = in.nextInt();
                byte[][] held = new byte[kept][1 << 20], ring = new byte[limit * 50][];
                for (int i = 0; i < limit * 2000; i++) ring[i % ring.length] = new byte[1000];
                for (int i = 0; i < 30; i++) last = new byte[limit << 15];
                System.out.println(held.length);
            }
        }""",
    "a.js": """
        const [kept, limit] = require("fs").readFileSync(0, "utf8").split(" ").map(Number);
        const held = Array.from({ length: kept }, () => new Array(1 << 17).fill(0));
        let ring = [], last;
        for (let i = 0; i < limit * 2000; i++) ring[i % (limit * 50)] = new Array(120).fill(i);
        for (let i = 0; i < 40; i++) last = new Array(limit << 12).fill(i);
        console.log(held.length);""",
}


@pytest.mark.slow
@pytest.mark.parametrize(("limit", "fits"), [(64, 4), (128, 40)])
@pytest.mark.parametrize("name", HEAPS)
def test_only_what_is_kept_counts_as_memory(ws, name, limit, fits):
    need("javac" if name == "a.java" else "node")
    tests = {str(n): (f"{kept} {limit}", str(kept)) for n, kept in enumerate((0, fits, limit))}
    result = ws.problem(f"time_limit: 20\nmemory_limit: {limit}", tests).submit(
        HEAPS[name], name=name
    )
    assert [test["verdict"] for test in result["tests"]] == ["AC", "AC", "MLE"]

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import JUDGE, SUM, SUM_CPP, need, wait_until

# Each prints the sum only if ONLINE_JUDGE is defined, and then a word in Hangul.
SOURCES = {
    "python": (
        "python3",
        "random.py",
        "import os, random; os.environ['ONLINE_JUDGE']\n" + SUM + "; print('한')",
    ),
    "pypy": ("pypy3", "a.py", "import __pypy__\n" + SUM + "; print('한')"),
    "c": (
        "gcc",
        "-a b.c",
        '#include <stdio.h>\nint main() { int a, b; scanf("%d%d", &a, &b); printf("%d 한", a + b * ONLINE_JUDGE); }',
    ),
    "cpp": (
        "g++",
        "[한] '$x'.CPP",
        """
        #include <iostream>
        #include <thread>
        int main() {
            std::thread([] { int a, b; std::cin >> a >> b; std::cout << a + b * ONLINE_JUDGE << " 한"; }).join();
        }""",
    ),
    "java": (
        "javac",
        "1000.java",
        """
        package school.week1;
        // public class Decoy {
        class Helper { public class Inner {} }
        public class Main {
            public static void main(String[] args) throws Exception {
                java.io.File.createTempFile("scratch", null);
                var in = new java.util.Scanner(System.in);
                if (Boolean.getBoolean("ONLINE_JUDGE")) System.out.println(in.nextInt() + in.nextInt() + " 한");
            }
        }""",
    ),
    "kotlin": (
        "kotlinc",
        "my-sum.kt",
        'fun main() { println("${readLine()!!.split(" ").map { it.toInt() }.sum()} 한") }',
    ),
    "rust": (
        "rustc",
        "1 sum.rs",
        """
        #[cfg(ONLINE_JUDGE)]
        fn main() {
            let mut line = String::new();
            std::io::stdin().read_line(&mut line).unwrap();
            println!("{} 한", line.split_whitespace().map(|w| w.parse::<i32>().unwrap()).sum::<i32>());
        }""",
    ),
    "go": (
        "go",
        "sum_test.go",
        'package main\nimport "fmt"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a+b, "한") }',
    ),
    "javascript": (
        "node",
        "fs.js",
        """
        const [a, b] = require("fs").readFileSync("/dev/stdin", "utf8").split(" ").map(Number);
        const deep = (n) => (n ? deep(n - 1) + 0 : a + b);
        if (process.env.ONLINE_JUDGE) console.log(deep(200000), "한");""",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("language", SOURCES)
def test_language_runs_under_any_name_and_locale(ws, language):
    program, name, source = SOURCES[language]
    need(program)
    ws.command, ws.env = JUDGE, {"LC_ALL": "C", "LANG": "C"}
    ws.problem("time_limit: 10", {"1": ("1 2\n", "3 한\n")})
    result = ws.submit(source, *["--language", "pypy"] * (language == "pypy"), name=name)
    assert (result["language"], result["verdict"]) == (language, "AC"), result


@pytest.mark.slow
@pytest.mark.parametrize("language", ["java", "javascript"])
def test_a_runtime_too_large_for_the_limit_says_so(ws, language):
    program, name, source = SOURCES[language]
    need(program)
    test = ws.problem("memory_limit: 16").test(source, name=name)
    assert test["verdict"] == "MLE" and "language_limits" in test["message"]


@pytest.mark.slow
def test_java_may_fill_most_of_the_limit_and_make_garbage(ws):
    need("javac")
    source = """
        class Solver {
            static byte[] last;
            public static void main(String[] args) {
                byte[] kept = new byte[160 << 20];
                for (int i = 0; i < 5000; i++) last = new byte[100_000];
                System.out.println(3 + kept[7]);
            }
        }"""
    assert ws.problem("time_limit: 10").test(source, name="a.java")["verdict"] == "AC"


@pytest.mark.slow
def test_legacy_encodings_in_comments(ws):
    need("g++"), need("javac")
    gbk = "// 乗\n".encode("gbk")  # its second byte is a backslash
    assert gbk.endswith(b"\\\n")
    java = "public class A { public static void main(String[] a) { System.out.println(3); } } // 합"
    solutions = {
        "a.cpp": gbk + b'int main() { __builtin_puts("3"); }',
        "a.java": java.encode("cp949"),
        "a.py": "print(3) # 합".encode("cp949"),
    }
    assert set(ws.problem(solutions=solutions).verdicts().values()) == {"AC"}


def test_folders_are_programs(ws):
    need("g++")
    solutions = {
        "py/solve.py": "import helper; print(helper.value)",
        "py/helper.py": "value = 3",
        "cpp/main.cpp": '#include "lib/three.h"\nint main() { __builtin_printf("%d", three()); }',
        "cpp/lib/three.h": "int three();",
        "cpp/lib/three.cpp": "int three() { return 3; }",
    }
    assert ws.problem(solutions=solutions).verdicts() == {"cpp": "AC", "py": "AC"}


def test_a_missing_toolchain(ws):
    ws.write("judge.yaml", "languages: {cpp: {program: no-such-compiler}}")
    ws.problem(solutions={"a.cpp": SUM_CPP, "b.py": SUM})
    shown = ws.judge("run").stdout
    assert "SKIP" in shown and "no-such-compiler is not installed" in shown
    assert "apt install g++" in ws.refusal("submit", "p", "solutions/p/a.cpp")


def test_a_new_language_is_data(ws):
    ws.write("judge.yaml", "languages: {shell: {extensions: sh, run: 'sh {build}/{main}'}}")
    assert ws.problem().submit("read a b; echo $((a + b))", name="a.sh")["verdict"] == "AC"
    ws.write("judge.yaml", "languages:\n  cpp: {run: '{binary}'}")
    assert "judge.yaml:2" in ws.refusal("list")


def test_a_changed_header_flag_or_compiler_rebuilds(ws):
    gcc = need("gcc")
    source = '#include "a.h"\n#include <b.h>\nint main() { __builtin_printf("%d", A + B + C + D); }'

    def printed(a, b, c, d):
        changes = {
            "a.h": f"#define A {a}",
            "lib/b.h": f"#define B {b}",
            "judge.yaml": f"include: lib\nlanguages: {{c: {{flags: -DC={c}, program: {ws.root}/cc}}}}",
            "cc": f'#!/bin/sh\nexec {gcc} -DD={d} "$@"\n',
        }
        for name, content in changes.items():
            if not (ws.root / name).exists() or (ws.root / name).read_text() != content:
                ws.write(name, content).chmod(0o755)
        return ws.test(source, name="a.c")["message"].rpartition(" ")[2]

    ws.problem(tests={"1": ("", "none")})
    steps = [(0, 0, 0, 0), (1, 0, 0, 0), (1, 1, 0, 0), (1, 1, 1, 0), (1, 1, 1, 1)]
    assert [printed(*step) for step in steps] == ["0", "1", "2", "3", "4"]


@pytest.fixture
def cache(ws, tmp_path):
    ws.env = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    return tmp_path / "cache/judge"


@pytest.mark.parametrize("pattern", ["builds/*/files/*", "builds/*/manifest", "**/*"])
def test_a_damaged_cache_is_repaired(ws, cache, pattern):
    need("gcc")
    ws.problem(solutions={"a.c": 'int main() { __builtin_puts("3"); }', "b.py": SUM}).judge("run")
    damaged = [path for path in cache.glob(pattern) if path.is_file()]
    for path in damaged:
        content = path.read_bytes()
        path.write_bytes(content[:20] + bytes(max(len(content) - 20, 1)))
    assert damaged
    assert ws.verdicts() == {"a.c": "AC", "b.py": "AC"}


@pytest.mark.slow
def test_concurrent_judges_share_a_small_cache(ws, cache):
    ws.command, ws.env["JUDGE_CACHE_SIZE"] = JUDGE, "1MiB"
    ws.problem(solutions={f"{n}.py": f"{SUM}\n#{'x' * 100_000}{n}" for n in range(30)})
    with ThreadPoolExecutor(4) as pool:
        rounds = list(pool.map(lambda _: set(ws.verdicts().values()), range(4)))
    assert rounds == [{"AC"}] * 4
    assert sum(path.stat().st_size for path in cache.glob("builds/**/*.py")) < 2 << 20


@pytest.mark.slow
def test_the_header_is_precompiled_afterwards_and_then_used(ws, cache):
    need("g++")
    ws.write("judge.yaml", "languages: {cpp: {flags: -H}}")  # lists the headers that are read
    source = '#include <bits/stdc++.h>\nint main() { std::puts("3"); }\n'
    assert ws.problem().submit(source, name="a.cpp")["verdict"] == "AC"
    wait_until(lambda: list(cache.glob("builds/*/files/**/*.gch")), 180)
    wait_until(lambda: not list(cache.glob("builds/draft-*")))
    assert "stdc++.h.gch" in ws.submit(source + "oops", name="a.cpp")["message"]
    assert ".gch" not in ws.submit("#define X\n" + source + "oops", name="a.cpp")["message"]


def test_a_python_behind_a_shim_in_a_private_home(ws, tmp_path):
    home = tmp_path / "home"
    subprocess.run([need("python3"), "-m", "venv", "--without-pip", home / "real"], check=True)
    (next(home.glob("real/lib/*/site-packages")) / "mine.py").write_text("value = 3")
    (home / "shims").mkdir()
    (home / "shims/python3").write_text(f'#!/bin/sh\nexec {home}/real/bin/python3 "$@"\n')
    (home / "shims/python3").chmod(0o755)
    ws.env = {"HOME": str(home), "PATH": f"{home}/shims:{os.environ['PATH']}"}
    assert ws.problem().test("import mine; print(mine.value)")["verdict"] == "AC"


@pytest.mark.slow
def test_doctor_tries_each_toolchain(ws):
    absent = ", ".join(
        f"{name}: {{program: absent}}" for name in ("kotlin", "java", "go", "rust", "haskell", "d")
    )
    ws.write("judge.yaml", f"languages: {{{absent}, c: {{flags: --no-such-flag}}}}")
    need("gcc")
    report = ws.json("doctor", code=1)
    status = {each["language"]: each["status"] for each in report["languages"]}
    assert (status["python"], status["go"], status["c"]) == ("ok", "missing", "broken")
    assert all(report["protections"].values())


@pytest.mark.slow
def test_node_may_exit_straight_after_a_large_output(ws):
    need("node")
    ws.problem(tests={"1": ("", "1\n" * 2_000_000)})
    source = 'console.log("1\\n".repeat(2000000)); process.exit(0)'
    assert ws.test(source, name="a.js")["verdict"] == "AC"


def test_a_global_may_have_a_name_from_the_c_library(ws):
    need("g++")
    source = '#include <cstdio>\nint strlen, memcpy;\nint main() { std::printf("%s\\n", "3"); }'
    assert ws.problem().test(source, name="a.cpp")["verdict"] == "AC"


def test_a_header_folder_in_the_flags_counts_like_an_include(ws):
    need("gcc")
    ws.problem().write("judge.yaml", f"languages: {{c: {{flags: -I{ws.root}/ext}}}}")
    source = "#include <k.h>\nint main() { __builtin_puts(K); }"
    for value, verdict in (("3", "AC"), ("44", "WA")):
        ws.write("ext/k.h", f'#define K "{value}"')
        assert ws.test(source, name="a.c")["verdict"] == verdict


def test_a_cache_that_cannot_be_made_is_no_obstacle(ws):
    ws.env["XDG_CACHE_HOME"] = str(ws.write("a-file"))
    assert ws.problem().submit(SUM)["verdict"] == "AC"

import subprocess
import sys

import pytest

from tests.support import need


def bundled(ws, name):
    """The bundle, in a folder that holds nothing else."""
    return ws.write(f"../site/{name.rpartition('/')[2]}", ws.judge("bundle", name).stdout.encode())


def test_headers_and_libraries_are_inlined_once(ws):
    files = {
        "judge.yaml": "include: ../acl",
        "../acl/atcoder/string": '#include "atcoder/one.hpp"',
        "../acl/atcoder/one.hpp": "// guard\n#ifndef ONE\n#define ONE\n#include <string>\nint one = std::string(1, 65).size();\n#endif // ONE",
        "lib/a.h": '#pragma once\n#include "b.h"\n#include <atcoder/string>\nint a = one;',
        "lib/b.h": '#pragma once\n#include "a.h"\n/* b */ int b = 1;',
        "lib/twice.inc": "n += 1;",
        "r/s.cpp": """
            #include <cstdio>
            #ifdef LOCAL
            #include "../lib/a.h"
            #include "debug.h"
            #endif
            /*
            #include "../lib/b.h"
            */
            #include <atcoder/string>
            #include "../lib/a.h"  // again
            #include "../lib/b.h"
            const char* text = R"(
            #include "../lib/b.h"
            )";
            int main() { int n = a + b;
            #include "../lib/twice.inc"
            #include "../lib/twice.inc"
            std::printf("%d %d", n, text[1] == '#'); }
            """,
    }
    ws.files(".", files)
    path = bundled(ws, "r/s.cpp")
    subprocess.run([need("g++"), "-Werror", path.name], cwd=path.parent, check=True)
    assert subprocess.check_output([path.with_name("a.out")]) == b"4 1"
    assert path.read_text().count("int one") == 2  # under LOCAL, and outside it


def test_python_modules_and_packages(ws):
    files = {
        "judge.yaml": "include: ../mine",
        "../mine/far.py": "n = 'é\\'\"\"\"'",
        "lib/__init__.py": "from .deep.one import n",
        "lib/deep/one.py": "n = 1\nif __name__ == '__main__': print('no')",
        "a.py": '"""Doc."""\nfrom __future__ import annotations\nimport lib, far\nprint(lib.n + len(far.n))',
    }
    ws.files(".", files)
    assert subprocess.check_output([sys.executable, "-IS", bundled(ws, "a.py")]) == b"6\n"


def test_a_single_file_stays_as_it_is_and_a_broken_one_is_refused(ws):
    ws.write("a.py", "print(3)  # 한\n")
    assert ws.judge("bundle", "a.py").stdout == "print(3)  # 한\n"
    ws.write("a.py", "print(")
    done = ws.judge("bundle", "a.py", code=2)
    assert "does not compile" in done.stderr and done.stdout == ""


@pytest.mark.parametrize("flags", ["-Ilib", "-I ROOT/lib"])
def test_a_library_that_cannot_be_inlined_is_not_relied_on(ws, flags):
    need("gcc")
    settings = f"languages: {{c: {{flags: {flags.replace('ROOT', str(ws.root))}}}}}"
    ws.files(
        ".",
        {"judge.yaml": settings, "lib/h.h": "int main() {}", "a.c": "#define H <h.h>\n#include H"},
    )
    assert "h.h" in ws.refusal("bundle", "a.c")


@pytest.mark.parametrize("name", ["a/main.py", "a"])
def test_whatever_a_library_gives_comes_along(ws, name):
    files = {
        "judge.yaml": "include: ../mine",
        "../mine/pk/__init__.py": "__all__ = ['one']",
        "../mine/pk/one.py": "n = 1",
        "../mine/colorsys.py": "n = 2",
        "a/main.py": "from pk import *\nimport colorsys\nprint(one.n + colorsys.n)",
    }
    path = bundled(ws.files(".", files) and ws, name)
    assert subprocess.check_output([sys.executable, "-IS", path]) == b"3\n"


def test_the_preprocessor_sees_what_it_saw(ws):
    files = {
        "a.c": "#define N 5\nint five(void) { return N; }",
        "v.h": "int v = 1;",
        "main.c": '#if __has_include("v.h")\n#include "v.h"\n#endif\n#ifndef N\n#define N 7\n#endif\n'
        "int main(void) { return N + v; }",
    }
    ws.files("s", files)
    path = bundled(ws, "s")
    subprocess.run([need("gcc"), "-xc", path.name], cwd=path.parent, check=True)
    assert subprocess.call([path.with_name("a.out")]) == 8

"""Audits of C and C++ references."""

import pytest

from judge.audit.mutants import c
from judge.audit.mutants.mutant import Mutant
from tests.audit.test_audit import audit, messages
from tests.support import need

AWKWARD = r"""
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>
#define int long long
#define rep(i, a, b) for (int i = a; i < (b); ++i)
#define READ(x) int x; std::cin >> x
constexpr int twice(int x) { return x + x; }
const int N = 5 + 5, step[] = {1, 2};
int table[N + twice(1)];
signed main() {
    READ(n);
    std::string word = std::string("a") + "//";  // minus would not compile
    std::vector<int> v(n + 1, 0);
    rep(i, 0, n) v[i] = i * step[1];
    auto best = [&](int k) { return std::max(v[k], 3LL); };
    if (n > 6)
        if (n == 8) word += "x"; else word += "y";
    else
        switch (n % 2) { case 0: word += "even"; break; default: break; }
    std::cout << word << ' ' << best(n - 1) << '\n';
}
"""


@pytest.mark.parametrize(
    ("code", "mutant"),
    [
        ("if (a < b) x = 1;", "if (a <= b) x = 1;"),
        ("x = a && b;", "x = b;"),
        ("x = a * b % m;", "x = (signed)(a * b) % m;"),
        ("x = g[i][j];", "x = g[j][i];"),
        ("int y = std::min(a, b);", "int y = std::max(a, b);"),
        ("for (int i = 0; i < n; i++) {}", "for (int i = 0; i < n - 1; i++) {}"),
        ("while (1) break;", "while (1) ;"),
        ("const int r = a - b;", "const int r = a + b;"),
    ],
)
def test_mutates_as_people_err(code, mutant):
    source = f"void f() {{\n{code}\n}}".encode()
    assert mutant in [Mutant.of(source, e).after for s in c.parse(source).sites for e in s.edits]


@pytest.mark.slow
def test_macros_lambdas_and_constants_are_no_obstacle(ws):
    need("g++")
    tests = {"1": ("1\n", "a// 3\n"), "9": ("9\n", "a//y 16\n")}
    report = audit(ws.problem("input: 'n: 1..9'", tests, {"reference.cpp": AWKWARD}), code=1)
    assert report["unchecked"] == ["mutants of reference.cpp, line 9: constexpr, or not understood"]
    assert report["mutants"]["total"] > 40
    assert any('word += "even"' in each for each in messages(report, "mutant"))
    assert messages(audit(ws, "--fix", code=0), "mutant") == []


@pytest.mark.slow
def test_a_c_reference(ws):
    need("gcc")
    source = '#include <stdio.h>\nint main(void) { int x; scanf("%d", &x); puts(x > 20 && x < 80 ? "mid" : "edge"); }'
    tests = {name: (name, "edge") for name in ("1", "100")}
    ws.problem("input: 'x: 1..100'", tests, {"reference.c": source})
    assert messages(audit(ws, code=1), "mutant")

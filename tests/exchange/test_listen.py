import contextlib
import http.client
import json
import re

import pytest

import judge
from judge.exchange.companion.short_ids import short_id
from tests.support import SUM

SENT = {
    "name": "A. 두 수: ../합 #1",
    "url": "https://codeforces.com/contest/1900/problem/A",
    "timeLimit": 1500,
    "memoryLimit": 128,
    "tests": [{"input": "1 2\n", "output": "3\n"}],
    "input": {"type": "stdin"},
    "output": {"type": "stdout"},
}


@pytest.fixture
def post(ws):
    """Sends one request, and gives its status and the last line that the judge prints for it."""
    ws.files(
        "../home", {"judge/judge.yaml": "languages: {python: {template: t.py}}", "judge/t.py": SUM}
    )
    ws.env["XDG_CONFIG_HOME"] = str(ws.root / "../home")
    with ws.start("listen", "--port", "0") as process:
        port = int(re.search(r":(\d+)", process.stdout.readline())[1])

        def post(body, **headers):
            with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, 20)) as client:
                client.request("POST", "/", json.dumps(body).encode(), headers)
                status = client.getresponse().status
            return status, next(line for line in process.stdout if re.search("then:|warning", line))

        post.port = port
        yield post


def test_one_click_gives_a_problem(ws, post):
    status, line = post(SENT, Origin="chrome-extension://abc")
    assert status == 200 and "edit 1900a.py" in line
    (problem,) = judge.load_problems(ws.root)
    assert (problem.title, problem.limits[:2]) == (SENT["name"], (1.5, 128 << 20))
    assert "1/1 passed" in ws.judge("1900a.py").stdout


def test_nothing_is_overwritten(ws, post):
    post(SENT)
    ws.write("1900a.py", "mine")
    before = ws.snapshot()
    post({**SENT, "tests": []})
    assert ws.snapshot() == before
    assert "1900a-2.py" in post({**SENT, "url": "https://example.com/gym/1900/problem/A"})[1]


def test_refusals(ws, post):
    assert post(SENT, Origin="https://example.com")[0] == 403
    assert post(SENT, Origin="null")[0] == 403
    assert post("", **{"Content-Length": str(1 << 30)})[0] == 413
    assert post({**SENT, "tests": [1]})[0] == 400
    assert "could not save" in post({**SENT, "input": {"type": "file", "fileName": "../x"}})[1]
    assert ws.snapshot() == {}
    assert "--port" in ws.refusal("listen", "--port", post.port)


def test_listens_on_loopback_only(post):
    with open("/proc/net/tcp") as table:
        addresses = re.findall(rf"(\w+):{post.port:04X} \S+ 0A", table.read())
    assert addresses == ["0100007F"]


@pytest.mark.parametrize(
    ("url", "title", "group", "wanted"),
    [
        ("https://codeforces.com/problemset/problem/1900/B2?locale=en", "B2. Hard", "", "1900b2"),
        ("https://atcoder.jp/contests/abc300/tasks/abc300_d", "D - AABCC", "", "abc300d"),
        ("https://atcoder.jp/contests/abc042/tasks/arc058_a", "C - Iroha", "", "abc042c"),
        ("", "Problem A1: Cheese", "Meta - Hacker Cup 2023 - Round 1", "hc2023r1a1"),
        ("", "Problem 2. Cow Tipping", "USACO - 2017 January, Bronze", "2017jb-2"),
        ("", "Weird Algorithm With A Long Title", "CSES", "weird-algorithm-with"),
        ("", "A Knight's Tour", "", "a-knight-s-tour"),
        ("", "../합 #1", "", "합-1"),
    ],
)
def test_short_ids(url, title, group, wanted):
    assert short_id(url, title, group) == wanted


def test_metas_pattern_takes_files_or_streams(ws, post):
    streams = {
        "input": {"type": "regex", "pattern": "sum_.*input[.]txt"},
        "output": {"type": "file", "fileName": "sum_output.txt"},
    }
    post(SENT | streams)
    files = "import glob, sys; sys.stdin = open(*glob.glob('sum_*input.txt')); sys.stdout = open('sum_output.txt', 'w')\n"
    assert [ws.submit(each, problem="1900a")["verdict"] for each in (SUM, files + SUM, "")] == [
        "AC",
        "AC",
        "WA",
    ]


def test_an_interactive_problem_does_not_stop_the_others(ws, post):
    assert "try 1900a.py" in post(SENT | {"interactive": True})[1]
    ws.problem(solutions={"a.py": SUM}).write("solutions/1900a/a.py")
    assert "1900a is left out" in ws.judge("run").stderr
    assert "judge try" in ws.refusal("1900a.py")
    ws.write("i.py", "print(1, 2); exit(input() != '3')")
    ws.judge("1900a.py", "--interactor", "i.py")


def test_an_input_without_an_answer_stops_nothing(ws, post):
    post(SENT)
    assert "42" in ws.judge("add-test", "1900a.py", stdin="20 22\n").stdout
    assert "1/1 passed, 1 unchecked" in ws.judge("1900a.py").stdout
    assert ws.json("list")["problems"][0]["tests"] == ["sample-1", "added-1"]
    assert "without an answer" in ws.refusal("export", "1900a", "pack")


def test_a_named_input_is_shown_and_its_neglect_explained(ws, post):
    post(SENT | {"input": {"type": "file", "fileName": "sum.in"}})
    ws.write("1900a.py", "input()")
    shown = ws.judge("1900a.py", code=1).stdout
    assert "128 MiB, sum.in)" in shown and "which it never names" in shown

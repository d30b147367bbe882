import contextlib
import http.client
import json
import re

import pytest

import judge
from tests.support import SUM

SENT = {
    "name": "A. 두 수: ../합 #1",
    "url": "https://example.com/1/A",
    "timeLimit": 1500,
    "memoryLimit": 128,
    "tests": [{"input": "1 2\n", "output": "3\n"}],
    "input": {"type": "stdin"},
    "output": {"type": "stdout"},
}


@pytest.fixture
def post(ws):
    """Sends one request, and gives its status and the last line that the judge prints for it."""
    with ws.start("listen", "--port", "0") as process:
        port = int(re.search(r":(\d+)", process.stdout.readline())[1])

        def post(body, **headers):
            with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, 20)) as client:
                client.request("POST", "/", json.dumps(body).encode(), headers)
                status = client.getresponse().status
            return status, next(
                line for line in process.stdout if re.search("submit|warning", line)
            )

        post.port = port
        yield post


def test_one_click_gives_a_problem(ws, post):
    status, line = post(SENT, Origin="chrome-extension://abc")
    assert status == 200 and "a-두-수-합-1" in line
    (problem,) = judge.load_problems(ws.root)
    assert (problem.title, problem.limits[:2]) == (SENT["name"], (1.5, 128 << 20))
    assert ws.submit(SUM, problem=problem.id)["verdict"] == "AC"


def test_nothing_is_overwritten(ws, post):
    post(SENT)
    before = ws.snapshot()
    post({**SENT, "tests": []})
    assert ws.snapshot() == before
    assert "합-1-2" in post({**SENT, "url": "https://example.com/2/A"})[1]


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

"""`judge serve --run-api`, as a training framework calls it."""

import base64
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.server.hosting import serving
from tests.support import need


@pytest.fixture
def post(ws):
    with serving(ws, "--run-api", file=None) as server:
        yield lambda code, **fields: server.client.post("/run_code", json={"code": code, **fields})


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def test_a_python_run_is_reported_as_sandbox_fusion_would(post):
    echo = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read() * 9999)"
    reply = post(echo, stdin=" é\r\n\n").json()
    assert (reply["status"], reply["message"], reply["compile_result"]) == ("Success", "", None)
    assert reply["run_result"]["stdout"] == " é\r\n\n" * 9999
    assert post(echo, stdin=None).json()["run_result"]["stdout"] == ""

    broken = post("print(").json()
    assert (broken["status"], broken["run_result"]["return_code"]) == ("Failed", 1)
    assert "SyntaxError" in broken["run_result"]["stderr"]
    greedy = post("x = b'1' * (300 << 20)", memory_limit_MB=100).json()["run_result"]
    assert greedy["status"] == "Finished" and greedy["return_code"] != 0


def test_the_limit_is_on_wall_clock_time(post):
    half_asleep = (
        "import time\nprint(1, flush=True)\nwhile time.process_time() < 0.4: pass\ntime.sleep(0.4)"
    )
    run = post(half_asleep, run_timeout=0.6).json()["run_result"]
    assert (run["status"], run["return_code"]) == ("TimeLimitExceeded", None)


def test_files_stay_in_the_working_folder(post, ws):
    files = {"lib/data.txt": encoded("7"), "main.py": encoded("N = 2"), "skipped": None}
    code = "import main; open('out', 'w').write(open('lib/data.txt').read() * main.N)"
    assert post(code, files=files, fetch_files=["out", "none"]).json()["files"] == {
        "out": encoded("77")
    }

    secret = ws.write("deep/secret", "x")
    linking = f"import os; os.symlink({str(ws.root)!r}, 'a'); os.symlink({str(secret)!r}, 'b')"
    assert post(linking, fetch_files=["a/deep/secret", "b"]).json()["files"] == {}
    for name in ("../x", "/x", "a/../../x", "", "a\0"):
        assert post("", files={name: ""}).status_code == 422
        assert post("", fetch_files=[name]).status_code == 422


def test_a_bad_request_gets_its_reason(post):
    for fields in (
        {"language": "cobol"},
        {"run_timeout": "5"},
        {"run_timeout": 0},
        {"stdin": 1},
        {"files": {"a": "!!!!"}},
    ):
        refusal = post("", **fields)
        assert refusal.status_code == 422 and refusal.json()["detail"]
    assert post("#" * (65 << 20)).status_code == 413


@pytest.mark.slow
def test_builds_are_reported_and_kept(post):
    for program in ("g++", "javac", "node"):
        need(program)
    failed = post("int main() { x; }", language="cpp").json()
    assert (failed["compile_result"]["return_code"], failed["run_result"]) == (1, None)
    stamped = "#include <cstdio>\nint main() { puts(__TIME__); }"
    with ThreadPoolExecutor(8) as threads:
        replies = list(threads.map(lambda _: post(stamped, language="cpp").json(), range(8)))
    assert len({each["compile_result"]["execution_time"] for each in replies}) == 1
    assert replies[0]["status"] == "Success"
    slow = post(
        '#include <regex>\nint main() { std::regex r("a"); }', language="cpp", compile_timeout=0.05
    )
    assert slow.json()["compile_result"]["status"] == "TimeLimitExceeded"
    asserting = "public class Main { public static void main(String[] a) { assert false; } }"
    assert (
        post(asserting, language="java", compile_timeout=60).json()["run_result"]["return_code"]
        == 1
    )
    assert post("console.log(1)", language="nodejs").json()["run_result"]["stdout"] == "1\n"


@pytest.mark.slow
def test_overload_is_answered_with_504(post):
    def status(_):
        return post("while True: pass", run_timeout=3, compile_timeout=0.1).status_code

    with ThreadPoolExecutor(70) as threads:
        assert set(threads.map(status, range(70))) == {200, 504}
    assert post("print(1)").json()["status"] == "Success"


@pytest.mark.slow
def test_sleepers_do_not_fill_the_queue(post):
    def status(_):
        return post("import time; time.sleep(60)", run_timeout=5, compile_timeout=1).status_code

    with ThreadPoolExecutor(16) as threads:  # in two slots, they would wait for 35 s
        assert set(threads.map(status, range(16))) == {200}


def test_a_token_guards_the_routes(ws):
    assert "--token" in ws.refusal("serve", "--run-api", "--host", "0.0.0.0", "--port", "0")
    with serving(ws, "--run-api", "--token", "owl", file=None) as server:
        assert server.client.get("/owl/v1/ping").json() == "pong"
        for path in ("/run_code", "/fox/run_code", "/jury"):
            assert server.client.post(path, json={"code": ""}).status_code == 404
        from_a_page = server.client.post(
            "/owl/run_code", json={"code": ""}, headers={"Origin": "null"}
        )
        assert from_a_page.status_code == 403

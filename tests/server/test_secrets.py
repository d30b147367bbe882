"""What must never reach a contestant, by any route or through a submitted program."""

import glob
import io
import os
import re
import zipfile

import pytest

from judge.server.contest_api.routes import ENDPOINTS
from judge.server.contest_app import PAGES
from judge.server.routing import Access
from tests.server.hosting import PASSWORDS, WRONG, plain, serving, write_contest
from tests.support import SUM

TESTS = {"sample": ("1 2\n", "3\n"), "hiddenname": ("40100 77 hiddeninput\n", "hiddenanswer\n")}
CHECKER = """
import sys
given, output, answer = (open(path).read() for path in sys.argv[1:4])
if output.split() != answer.split():
    sys.exit("wrong hiddenmessage " + answer)
"""
ECHO = "import sys; a = input(); print(a, file=sys.stderr); print(a.split()[-1].replace('2', '3'))"
BOBS = "print(3 if input() == '1 2' else 'hidden' + 'answer')  # bobssource"
SECRETS = "hiddenname|hiddeninput|hiddenanswer|hiddenmessage|bobssource|bobsquestion|banana|gavel"
COLLECTIONS = [
    "problems",
    "teams",
    "accounts",
    "submissions",
    "judgements",
    "runs",
    "clarifications",
    "awards",
]
VALUES = {
    "contest": ["cup"], "problem": ["p"], "team": ["bob"], "test:path": ["hiddenname"],
    "submission": ["1", "2"], "id": ["1", "2", "bob", "1-2"], "question": ["1"], "rejudging": ["1"],
    "collection": COLLECTIONS,
}  # fmt: skip


def addresses(path):
    name = re.search(r"\{(.*?)\}", path)
    if not name:
        return [path]
    return [each for value in VALUES[name[1]] for each in addresses(path.replace(name[0], value))]


def content_of(response):
    if response.headers.get("content-type") != "application/zip":
        return response.text
    archive = zipfile.ZipFile(io.BytesIO(response.content))
    return "".join(name + archive.read(name).decode() for name in archive.namelist())


def everything_for(server, user):
    """Asks for every page and endpoint, and checks that only the right roles are let in."""
    visitor = server.visitor(user)
    roles = {None: [Access.ANYBODY], "ann": [Access.ANYBODY, Access.TEAM], "jury": list(Access)}[
        user
    ]
    seen = []
    for page in PAGES:
        for address in addresses(page.path):
            if page.role not in roles:
                is_get = page.method == "GET"
                response = visitor.get(address) if is_get else visitor.post(address, decision="end")
                assert response.status_code == 403 or response.url.path == "/login", address
                seen.append(response.text.replace(address, ""))
            elif page.method == "GET":
                response = visitor.get(address)
                assert response.status_code < 500, address
                seen.append(content_of(response))
            else:
                assert visitor.client.post(address, data={"token": "0" * 64}).status_code == 403
    auth = user and (user, PASSWORDS[user])
    for endpoint in ENDPOINTS:
        for address in addresses(f"/api{endpoint.path}?stream=false"):
            response = server.client.request(endpoint.method, address, auth=auth, json={})
            assert response.status_code < 500, address
            assert endpoint.role in roles or response.status_code in (401, 403), address
            seen.append(content_of(response))
    return "\n".join(seen)


def test_every_route_with_every_role(ws):
    lines = ("scoreboard_freeze_duration: 2h", "feedback: all")
    write_contest(ws, *lines, spec="checker: c.py", tests=TESTS, beside={"c.py": CHECKER})
    with serving(ws) as server:
        assert [server.verdict("ann", ECHO), server.verdict("bob", BOBS)] == ["WA", "AC"]
        server.request("POST", "/clarifications", "bob", json={"text": "bobsquestion"})
        assert server.visitor("jury").post("/jury/submissions/1/rejudge").is_success
        for user in (None, "ann"):
            seen = everything_for(server, user)
            assert re.findall(SECRETS, seen) == []
            # Bob's frozen AC is the only one. Ann sees an AC of her own, on the sample.
            signs = (
                r'"solved": ?true, ?"time|"judgement_type_id": ?"AC"|<td class="AC|"team_ids": ?\["'
            )
            assert re.findall(signs, seen) == []
        seen = everything_for(server, "jury")
        assert set(re.findall(SECRETS, seen)) == set(SECRETS.split("|")) - {"gavel"}
        assert len(set(re.findall(signs, seen))) >= 4


def test_nothing_of_a_problem_shows_before_the_start(ws):
    statement = {"statement.md": "# Secrettitle\n\nSecretstory"}
    write_contest(ws, started=-60, beside=statement, tests={"sample": ("secretsample\n", "1\n")})
    with serving(ws) as server:
        for user in (None, "ann"):
            assert re.findall("(?i)secret", everything_for(server, user)) == []
        assert re.search(r"starts in 0:59:\d\d", server.visitor("ann").text("/"))
        assert server.post_program("ann", SUM).status_code == 403
        assert "Secretstory" in server.visitor("jury").text("/problems/p")


@pytest.mark.parametrize(
    ("feedback", "tests"), [("verdict", []), ("first-failure", [2]), ("all", [1, 2])]
)
def test_feedback_has_levels(ws, feedback, tests):
    write_contest(ws, f"feedback: {feedback}")
    with serving(ws) as server:
        told = server.feedback(server.submit("ann", WRONG), "ann")
        assert [(test["number"], test["message"]) for test in told["tests"]] == [
            (n, "") for n in tests
        ]


def test_a_program_reads_neither_the_data_nor_another_submission(ws):
    write_contest(ws, "submissions_per_minute: 60")
    with serving(ws) as server:
        assert (
            server.verdict(
                "bob", {"a.py": "import b", "b.py": SUM + " # bobssource"}, entry_point="a.py"
            )
            == "AC"
        )
        data = ws.root / "contest-data/cup"
        # Other workers build here too, and `glob` passes over a folder that vanishes meanwhile.
        builds = glob.glob(f"{os.environ['XDG_CACHE_HOME']}/judge/builds/*/files/b.py")
        paths = [str(data / "contest.sqlite"), str(ws.root / "teams.csv"), *builds]
        paths += [str(ws.root / "testcases/p/secret.out"), f"/proc/{server.process.pid}/environ"]
        probe = f"""
for path in {paths}:
    try:
        open(path, "rb").close()
        print("opened", path)
    except PermissionError:
        pass
{SUM}"""
        assert builds and server.verdict("ann", probe) == "AC"
        source = f'#include "{ws.root}/teams.csv"\nint main() {{}}'
        told = server.feedback(server.submit("ann", source, name="a.cpp", language_id="cpp"), "ann")
        assert told["verdict"] == "CE" and "banana" not in told["message"]


def test_passwords_are_hashed_and_guesses_are_limited(ws):
    write_contest(ws)
    with serving(ws) as server:
        assert server.get("/account", "ann")["team_id"] == "ann"
        stored = b"".join(path.read_bytes() for path in (ws.root / "contest-data/cup").iterdir())
        assert b"scrypt$" in stored and not re.search(b"apple|banana|gavel", stored)
        statuses = [server.request("GET", "", ("Ann ", str(n))).status_code for n in range(11)]
        assert statuses == [401] * 10 + [429]
        assert server.request("GET", "", "ann").status_code == 429
        assert server.visitor().post("/login", username="ann", password="apple").status_code == 429
        assert server.request("GET", "", "bob").status_code == 200


def test_users_text_stays_text(ws):
    nasty = "=<b>x</b>"
    write_contest(ws, "join_code: owl")
    with serving(ws) as server:
        team = server.visitor()
        assert team.post("/join", name=nasty, code="cat").status_code == 403
        assert team.post("/join", name=nasty, code=" OWL").is_success
        team.post("/questions", text=nasty)
        team.post("/submit", {"files": ("<b>.py", f"print('{nasty}')")}, problem="p")
        server.feedback(1)
        jury = server.visitor("jury")
        for path in ("/scoreboard", "/questions", "/submissions/1", "/jury/teams", "/jury/slips"):
            response = jury.get(path)
            assert "&lt;b&gt;x" in response.text and "<b>x" not in response.text
            assert "script-src 'self'" in response.headers["content-security-policy"]
        assert f",'{nasty}," in jury.get("/jury/standings.csv").text
        assert "name is taken" in plain(server.visitor().post("/join", name="ANN", code="owl"))


def test_it_refuses_to_start_without_the_whole_sandbox(ws):
    write_contest(ws)
    ws.env["JUDGE_WITHHOLD"] = "landlock"
    assert "without the whole sandbox" in ws.judge("serve", "--port", "0", code=2).stderr
    with serving(ws, "--no-sandbox") as server:
        assert server.verdict("ann", SUM) == "AC"

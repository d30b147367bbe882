"""The queue, the jury's tools, and what outlasts a restart."""

import csv
import re
import signal
import sqlite3

import pytest

from tests.classroom.test_grade import cluster  # noqa: F401
from tests.server.hosting import TEAMS, WRONG, plain, serving, write_contest
from tests.support import PAIR, ROOT, SUM, wait_until

SLEEPER = "import time; time.sleep(600)"


def test_every_acknowledged_submission_is_judged_after_a_kill(ws):
    write_contest(ws, "submissions_per_minute: 100")
    with serving(ws) as server:
        ann = server.visitor("ann")
        numbers = [server.submit("ann", f"{SUM} # {n}") for n in range(20)]
        server.process.kill()
    with serving(ws) as server:
        assert [server.feedback(number)["verdict"] for number in numbers] == ["AC"] * 20
        ann.client.base_url = server.url
        assert "#20" in ann.text("/submissions")
        assert (
            "in use by another server"
            in ws.judge("serve", "contest.yaml", "--port", "0", code=2).stderr
        )
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(30) == 130


def test_a_flood_of_slow_programs_holds_up_nobody_else(ws):
    write_contest(ws, spec="time_limit: 100")
    with serving(ws) as server:
        for _ in range(5):
            server.submit("ann", SLEEPER)
        assert server.verdict("bob", SUM) == "AC"
        assert server.rows()["ann"]["problems"][0]["num_pending"] == 5
        assert "In the queue: 5" in server.visitor("jury").text("/jury")


def test_with_one_worker_teams_take_turns(ws):
    write_contest(ws, spec="time_limit: 0.1")
    with serving(ws, jobs=1) as server:
        numbers = [server.submit("ann", SLEEPER) for _ in range(4)]
        bobs = server.submit("bob", SUM)
        server.feedback(bobs)
        judged = [each["submission_id"] for each in server.get("/judgements")]
        assert numbers[-1] not in judged[: judged.index(bobs)]


def test_a_judge_error_is_pending_until_the_jury_mends_it(ws):
    write_contest(ws, spec="checker: c.py", beside={"c.py": "raise Exception('hiddencause')"})
    with serving(ws) as server:
        jury, ann = server.visitor("jury"), server.visitor("ann")
        number = server.submit("ann", SUM)
        wait_until(lambda: "hiddencause" in jury.text("/jury"))
        assert "judge failed on 1 submission" in jury.text("/jury/teams")
        page = ann.text(f"/submissions/{number}")
        assert "pending" in page and "hiddencause" not in page
        assert server.rows()["ann"]["problems"][0]["num_pending"] == 1
        ws.write("problems/p/c.py", "")
        assert server.feedback(number)["verdict"] == "AC"
        assert server.rows()["ann"]["score"]["total_time"] < 20
        assert "judge failed" not in jury.text("/jury")


def test_a_corrected_test_and_a_rejudging_change_verdicts(ws):
    tests = {"sample": ("1 2\n", "3\n"), "big/1": ("2 2\n", "3\n")}
    write_contest(ws, spec="input: 'a: 1..9, b: 1..9'", tests=tests)
    with serving(ws) as server:
        assert [server.verdict("ann", SUM), server.verdict("bob", WRONG)] == ["WA", "AC"]
        jury = server.visitor("jury")
        address = "/jury/problems/p/tests/big%2F1"
        assert address in jury.get("/jury/problems/p").text
        assert "invalid" in plain(jury.post(address, input="2 20", answer="22"))
        assert "test is saved" in plain(jury.post(address, input="2 2\r\n", answer="4"))
        assert (ws.root / "testcases/p/big/1.out").read_text() == "4\n"
        [kept] = ws.root.glob("contest-data/cup/replaced-tests/*/p/big/1.out")
        assert kept.read_text() == "3\n"

        jury.post("/jury/problems/p/rejudge")
        wait_until(lambda: "0 waiting" in jury.text("/jury/rejudgings/1"))
        assert re.search("2 verdicts changed.*Ann WA AC", jury.text("/jury/rejudgings/1"))
        assert [row["rank"] for row in server.rows().values()] == [1, 2] and "ann" in next(
            iter(server.rows())
        )
        assert sorted(each["id"] for each in server.get("/judgements")) == ["3", "4"]


def test_trying_the_samples_costs_nothing_and_shows_everything(ws):
    write_contest(ws, started=0)
    with serving(ws) as server:
        ann = server.visitor("ann")
        source = "import sys; print('debugging', file=sys.stderr); print(5)"
        ann.post("/submit", problem="p", language="python", source=source, action="try")
        wait_until(lambda: "pending" not in ann.text("/submissions/1"))
        assert "expected 3, got 5" in ann.text("/submissions/1")
        assert "Stderr debugging" in ann.text("/submissions/1")
        assert server.verdict("ann", SUM) == "AC"
        assert server.rows()["ann"]["problems"][0]["num_judged"] == 1
        refused = ann.post("/submit", problem="p", source="print('kept')")
        assert refused.status_code == 400 and "kept" in refused.text


def test_a_long_compile_error_is_shown_whole(ws):
    write_contest(ws)
    source = "".join(f"int f{n}() {{ return unknown{n}; }}\n" for n in range(70))
    with serving(ws) as server:
        told = server.feedback(server.submit("ann", source, name="a.cpp", language_id="cpp"), "ann")
        assert len(told["message"]) > 6000 and "unknown69" in told["message"]


def test_the_exports_can_be_graded(ws):
    write_contest(ws)
    with serving(ws) as server:
        for user, code in (
            ("ann", SUM),
            ("ann", WRONG),
            ("bob", {"main.py": "import x", "x.py": WRONG}),
        ):
            server.verdict(user, code)
        jury = server.visitor("jury")
        ws.write("all.zip", jury.get("/jury/submissions.zip").content)
        table = list(
            csv.reader(jury.get("/jury/standings.csv").content.decode("utf-8-sig").splitlines())
        )
    assert [row[:4] for row in table[1:]] == [["1", "ann", "Ann", "1"], ["2", "bob", "Bob", "0"]]
    graded = ws.json("grade", "all.zip", "--out", "out")["results"]
    assert {each["student"]: each["verdict"] for each in graded} == {"ann": "AC", "bob": "WA"}


def test_accounts_follow_the_file_but_keep_a_reset_password(ws):
    write_contest(ws)
    ws.write("teams.csv", TEAMS + "cy,Cy\n")
    with serving(ws) as server:
        jury, ann = server.visitor("jury"), server.visitor("ann")
        cys = re.search(r"cy Password (\S+)", jury.text("/jury/slips"))[1]
        anns = re.search(r"Password (\S+)", plain(jury.post("/jury/teams/ann/password")))[1]
        assert ann.get("/submissions").url.path == "/login"
        assert server.request("GET", "", "ann").status_code == 401
        server.verdict("bob", SUM)
    ws.write("teams.csv", "username,name,password\nann,Anne,apple\ncy,Cy\n")
    with serving(ws) as server:
        assert server.get("/account", ("ann", anns))["name"] == "Anne"
        assert server.get("/account", ("cy", cys))["name"] == "Cy"
        assert server.request("GET", "", "bob").status_code == 401
        assert list(server.rows()) == ["ann", "cy"] and server.get("/submissions") == []
    ws.write("teams.csv", TEAMS)
    with serving(ws) as server:
        assert server.rows()["bob"]["score"]["num_solved"] == 1


def test_practice_needs_no_file_and_no_code(ws):
    ws.problem()
    ws.env["JUDGE_JURY_PASSWORD"] = ""
    with serving(ws, file=None) as server:
        team = server.visitor()
        assert "zoe-li" in plain(team.post("/join", name="Zoé Li"))
        team.post("/submit", {"files": ("x.py", SUM)}, problem="p")
        wait_until(lambda: "accepted" in team.text("/submissions/1"))
        password = re.search(r"password (\S+)", server.log())[1]
        assert (
            server.visitor().post("/login", username="jury", password=password).url.path == "/jury"
        )
    with serving(ws, file=None) as server:
        assert password in server.log() and "Zoé Li 1" in server.visitor().text("/scoreboard")


def test_a_database_of_version_1_opens_and_a_newer_one_is_refused(ws):
    write_contest(ws, started=None)
    path = ws.write("contest-data/cup/contest.sqlite")
    database = sqlite3.connect(path)
    database.executescript((ROOT / "tests/fixtures/contest-1.sql").read_text())
    with serving(ws) as server:
        assert [row["score"]["num_solved"] for row in server.rows().values()] == [1, 0]
        assert "expected 4177, got 3" in server.visitor("jury").text("/submissions/2")
        assert "Is it a sum?" in server.visitor("bob").text("/questions")
    database.execute("PRAGMA user_version = 2")
    database.close()
    assert "newer judge" in ws.judge("serve", "contest.yaml", "--port", "0", code=2).stderr


@pytest.mark.slow
def test_the_jury_learns_of_weak_tests_and_adds_one(ws):
    spec = "input: 'a: -9..5000, b: -9..99'\ngenerate: {made: gen.py}"
    write_contest(ws, spec=spec, beside={"gen.py": "print(5, 6)"})
    with serving(ws) as server:
        assert (
            server.verdict("ann", PAIR + "print(abs(a + b))") == server.verdict("bob", SUM) == "AC"
        )
        jury = server.visitor("jury")
        jury.post("/jury/problems/p/stress")
        wait_until(lambda: "Ann WA on an input" in jury.text("/jury/problems/p"), 120)
        assert "Bob no difference" in jury.text("/jury/problems/p")
        assert "breaks it" not in server.visitor("ann").text("/submissions/1")
        assert (ws.root / "testcases/p/generated/made.in").exists()
        jury.post("/jury/submissions/1/test")
        jury.post("/jury/problems/p/rejudge")
        wait_until(lambda: "0 waiting. 1 verdict changed" in jury.text("/jury/rejudgings/1"))


@pytest.mark.slow
def test_a_counterexample_is_never_a_hidden_test(ws):
    write_contest(ws, spec="input: 'a: 1..10^9, b: 1..10^9'", started=500)
    with serving(ws) as server:
        assert (
            server.verdict("ann", PAIR + "print(a + b + (a * b == 315700 and a - b == 4023))")
            == "WA"
        )
        server.visitor("jury").post("/jury/decide", decision="show-counterexamples")
        ann = server.visitor("ann")
        wait_until(lambda: "None was found" in ann.text("/submissions/1"), 120)


@pytest.mark.slow
def test_a_cluster_judges_and_sees_a_corrected_test(ws, cluster):  # noqa: F811
    write_contest(ws)
    address, workers = cluster
    workers([], [])
    with serving(ws, "--scheduler", address) as server:
        numbers = [server.submit("ann", SUM), server.submit("bob", WRONG)]
        assert [server.feedback(number)["verdict"] for number in numbers] == ["AC", "WA"]
        server.visitor("jury").post("/jury/problems/p/tests/secret", input="2 1", answer="3")
        assert server.verdict("bob", WRONG) == "AC"


def test_a_refused_form_gives_a_pasted_program_back(ws):
    write_contest(ws)
    with serving(ws) as server:
        stranger = server.visitor()
        refused = stranger.post("/submit", problem="p", source="print('<kept>')")
        assert refused.status_code == 403 and "&lt;kept&gt;" in refused.text

"""The Contest API, and the terminal's client of it."""

import json
import os
from pathlib import Path

import pytest

from tests.server.hosting import WRONG, ago, serving, write_contest
from tests.support import SUM, SUM_CPP

FREEZE = "scoreboard_freeze_duration: 1h"


def test_a_replayed_contest_has_the_standings_of_its_times(ws):
    write_contest(ws, FREEZE, started=500)
    with serving(ws) as server:
        replay = [("ann", "0:30:59.999", SUM), ("ann", "0:10:00", WRONG), ("ann", "0:05:00", "(")]
        for team, time, code in [*replay, ("bob", "1:00:00", SUM)]:
            server.feedback(server.submit("jury", code, team_id=team, contest_time=time))
        assert server.rows()["ann"]["score"] == {"num_solved": 1, "total_time": 50, "time": 30}
        frozen = {"problem_id": "p", "num_judged": 0, "num_pending": 1, "solved": False}
        assert server.rows()["bob"]["problems"] == server.rows("bob")["bob"]["problems"] == [frozen]
        assert server.rows("jury")["bob"]["score"]["total_time"] == 60

        before = server.rows("jury")
        assert server.verdict("bob", WRONG) == "WA"  # after the end
        assert server.rows("jury") == before and len(server.get("/submissions")) == 4
        assert server.post_program("jury", SUM, team_id="ann", time=ago(0)).status_code == 400

        thaw = {"id": "cup", "scoreboard_thaw_time": ago(1)}
        assert server.request("PATCH", "", "jury", json=thaw).status_code == 200
        assert server.rows() == before
        awards = {award["id"]: award["team_ids"] for award in server.get("/awards")}
        assert awards == {"winner": ["ann"], "first-to-solve-p": ["ann"]}


def test_scores_add_up_over_submissions(ws):
    groups = "[{name: a, points: 30, tests: [sample]}, {name: b, points: 70, tests: [secret]}]"
    write_contest(ws, "scoreboard_type: score", spec=f"subtasks: {groups}")
    with serving(ws) as server:
        assert server.feedback(server.submit("ann", WRONG), "ann")["score"] == 30
        assert server.feedback(server.submit("ann", "print(4177)"), "ann")["score"] == 70
        assert server.rows()["ann"]["score"]["score"] == 100
        assert "Ann 100" in server.visitor().text("/scoreboard")


def test_bad_requests_get_a_clear_refusal_and_store_nothing(ws):
    write_contest(ws, "submissions_per_minute: 2", "source_limit: 1KiB")
    with serving(ws) as server:
        refusals = [
            (400, server.post_program("ann", SUM, problem_id="q")),
            (400, server.post_program("ann", SUM, language_id="java")),
            (400, server.post_program("ann", SUM, problem_id=["p"])),
            (400, server.post_program("ann", SUM, problem_id="\N{SNOWMAN}", id="7")),
            (400, server.post_program("ann", " \n")),
            (400, server.post_program("ann", {"a": "1", "a/b.py": "2"})),
            (403, server.post_program("ann", SUM, team_id="bob")),
            (403, server.post_program("ann", SUM, time=ago(5))),
            (413, server.post_program("ann", SUM + "#" * 2000)),
            (413, server.request("POST", "/submissions", "ann", content=b" " * 5_000_000)),
            (400, server.request("POST", "/submissions", "ann", content=b"[" * 100_000)),
            (400, server.request("POST", "/clarifications", "ann", content=rb'{"text": "\ud800", "problem_id": "x"}')),
            (403, server.request("POST", "/clarifications", "ann", json={"text": "?", "to_team_id": "bob"})),
            (403, server.request("POST", "/clarifications", "ann", json={"text": "?"}, headers={"Origin": "http://other.test"})),
            (401, server.request("GET", "", ("ann", "pear"))),
            (404, server.request("GET", "/submissions/" + "9" * 5000)),
            (405, server.request("DELETE", "/teams/ann", "jury")),
        ]  # fmt: skip
        assert [(each.status_code, each.json()["code"]) for _, each in refusals] == [
            (status, status) for status, _ in refusals
        ]
        assert server.get("/submissions", "jury") == server.get("/clarifications", "jury") == []
        statuses = [server.post_program("ann", SUM).status_code for _ in range(3)]
        assert statuses == [201, 201, 429]
        assert all(server.post_program("jury", SUM, team_id="ann").is_success for _ in range(3))


def test_the_feed_follows_a_contest_and_ends_with_it(ws):
    write_contest(ws, "scoreboard_freeze_duration: 2h", started=None)
    with serving(ws) as server:
        jury = server.visitor("jury")
        with server.client.stream("GET", "/api/contests/cup/event-feed") as response:
            events = map(json.loads, filter(None, response.iter_lines()))

            def kinds_until(is_last):
                kinds = []
                for event in events:
                    kinds.append(event["type"])
                    if is_last(event):
                        break
                return kinds

            assert "problems" not in kinds_until(lambda event: event["id"] == "bob")
            jury.post("/jury/decide", decision="start")
            assert server.verdict("ann", SUM) == "AC"
            jury.post("/jury/decide", decision="end")
            jury.post("/jury/decide", decision="finalize")
            frozen = kinds_until(lambda event: (event["data"] or {}).get("finalized"))
            assert frozen.index("problems") < frozen.index("submissions")
            assert "judgements" not in frozen
            jury.post("/jury/decide", decision="reveal")
            *rest, last = events
        assert "judgements" in [event["type"] for event in rest]
        assert last["data"]["end_of_updates"]
        assert "results are final" in jury.post("/jury/problems/p/rejudge").text


def test_the_terminal_submits_and_waits(ws):
    write_contest(ws, "feedback: first-failure")
    ws.env["NETRC"] = str(ws.write("netrc", "machine 127.0.0.1 login ann password apple\n"))
    ws.files(".", {"a.py": WRONG, "sum.cpp": SUM_CPP, "start.py": "import part", "part.py": SUM})
    with serving(ws) as server:
        at = ("--server", server.url)
        assert "WA on test 2\nWA (wrong answer)" in ws.judge("submit", "a.py", *at, code=1).stdout
        assert ws.json("submit", "sum.cpp", *at, "--problem", "A", code=0)["verdict"] == "AC"
        ws.judge("submit", "start.py", "part.py", *at, "--problem", "p")
        assert "A (p)" in ws.judge("submit", "sum.cpp", *at, code=2).stderr
        assert "--test cannot" in ws.judge("submit", "a.py", *at, "--test", "1", code=2).stderr
        ws.write("netrc", "machine elsewhere login ann password apple\n")
        assert "machine 127.0.0.1 login" in ws.judge("submit", "a.py", *at, code=2).stderr
        assert len(server.get("/submissions")) == 3


def test_domjudges_client_can_submit_its_form(ws):
    write_contest(ws)
    with serving(ws) as server:
        form = {"data": {"problem": "p", "language": "python3"}, "files": {"code[]": ("a.py", SUM)}}
        number = server.request("POST", "/submissions", "ann", **form).json()["id"]
        assert server.feedback(number)["verdict"] == "AC"
        assert server.client.get("/api/v4/contests").json()[0]["shortname"] == "cup"


@pytest.mark.parametrize("scoreboard", ["pass-fail", "score"])
def test_every_object_has_the_properties_that_access_lists(ws, scoreboard):
    """With CCS_SPECS naming a clone of icpc/ccs-specs at 2023-06, it also checks the schemas."""
    write_contest(ws, FREEZE, f"scoreboard_type: {scoreboard}", started=90)
    with serving(ws) as server:
        server.feedback(server.submit("jury", SUM, team_id="ann", contest_time="0:01:00"))
        for user, code in (("bob", WRONG), ("bob", "("), ("jury", SUM)):
            server.verdict(user, code)
        server.request("POST", "/clarifications", "ann", json={"text": "?", "problem_id": "p"})
        server.request("POST", "/clarifications", "jury", json={"text": "!", "reply_to_id": "1"})
        check_schema("api_information", server.client.get("/api/").json())
        for user in (None, "ann", "jury"):
            access = server.get("/access", user)
            check_schema("access", access)
            for endpoint in access["endpoints"]:
                kind = endpoint["type"]
                found = objects_of(server, kind, user)
                check_schema({"event-feed": "event-feed-array"}.get(kind, kind), found)
                for each in found if isinstance(found, list) else [found]:
                    assert each.keys() <= set(endpoint["properties"]), kind
        assert server.get("/clarifications?from_team_id=", "jury")[0]["reply_to_id"] == "1"
        assert server.get("/clarifications")[0]["reply_to_id"] is None
        assert [run["ordinal"] for run in server.get("/runs?judgement_id=1", "jury")] == [1, 2]


def objects_of(server, kind, user):
    if kind == "event-feed":
        return server.feed(user)
    return server.get("" if kind == "contest" else f"/{kind}", user)


def check_schema(name, document):
    if "CCS_SPECS" not in os.environ:
        return
    from decimal import Decimal

    import jsonschema
    from referencing import Registry, Resource

    def exact(text):  # or 0.007 would be no multiple of 0.001
        return json.loads(text, parse_float=Decimal)

    paths = Path(os.environ["CCS_SPECS"], "json-schema").glob("*.json")
    schemas = {path.stem: exact(path.read_text()) for path in paths}
    resources = [(schema["$id"], Resource.from_contents(schema)) for schema in schemas.values()]
    validator = jsonschema.Draft202012Validator(
        schemas[name], registry=Registry().with_resources(resources)
    )
    validator.validate(exact(json.dumps(document)))

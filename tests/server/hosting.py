"""Starts the real server in a temporary workspace, and talks to it as a browser or a tool does."""

import base64
import contextlib
import json
import re
from datetime import datetime, timedelta, timezone

import httpx

from judge.contest.uploads import zip_of
from tests.support import SUM, wait_until

PASSWORDS = {"jury": "gavel", "ann": "apple", "bob": "banana"}
TEAMS = "username,name,password\nann,Ann,apple\nbob,Bob,banana\n"
TESTS = {"sample": ("1 2\n", "3\n"), "secret": ("4100 77\n", "4177\n")}
WRONG = "print(3)"


def ago(minutes):
    return (datetime.now(timezone.utc) - timedelta(minutes=minutes)).isoformat(timespec="seconds")


def write_contest(ws, *lines, started=10, spec="", tests=TESTS, **problem):
    """A contest of two hours for two teams on the problem p, begun so many minutes ago."""
    problem.setdefault("solutions", {"reference.py": SUM})
    ws.problem(spec, tests, **problem)
    ws.write("teams.csv", TEAMS)
    start = [] if started is None else [f"start_time: {ago(started)}"]
    usual = ["id: cup", "teams: teams.csv", "duration: 2h", "languages: [python, cpp]"]
    ws.write("contest.yaml", "\n".join([*usual, *start, *lines]))


class Server:
    def __init__(self, process, url):
        self.process = process
        self.url = url
        self.client = httpx.Client(base_url=url, timeout=60, trust_env=False)

    def request(self, method, path, user=None, **options):
        """A request to the API, below the contest."""
        auth = (user, PASSWORDS[user]) if isinstance(user, str) else user
        return self.client.request(method, f"/api/contests/cup{path}", auth=auth, **options)

    def get(self, path, user=None):
        response = self.request("GET", path, user)
        assert response.status_code == 200, response.text
        return response.json()

    def post_program(self, user, code, name="a.py", **fields):
        files = code if isinstance(code, dict) else {name: code}
        zipped = zip_of((name, text.encode()) for name, text in files.items())
        body = {"problem_id": "p", "language_id": "python3", **fields}
        body["files"] = [{"data": base64.b64encode(zipped).decode()}]
        return self.request("POST", "/submissions", user, json=body)

    def submit(self, user, code, **fields):
        response = self.post_program(user, code, **fields)
        assert response.status_code == 201, response.text
        return response.json()["id"]

    def feedback(self, number, user="jury"):
        """Waits for a submission's verdict."""
        path = f"/submissions/{number}/feedback"
        wait_until(lambda: self.get(path, user)["verdict"])
        return self.get(path, user)

    def verdict(self, user, code, **fields):
        return self.feedback(self.submit(user, code, **fields), user)["verdict"]

    def rows(self, user=None):
        return {row["team_id"]: row for row in self.get("/scoreboard", user)["rows"]}

    def feed(self, user=None):
        lines = self.request("GET", "/event-feed?stream=false", user).text.splitlines()
        return list(map(json.loads, lines))

    def visitor(self, user=None):
        visitor = Visitor(self.url)
        if user:
            assert visitor.post("/login", username=user, password=PASSWORDS[user]).is_success
        return visitor


class Visitor:
    """A browser without scripts."""

    def __init__(self, url):
        self.client = httpx.Client(base_url=url, follow_redirects=True, timeout=60, trust_env=False)
        self.get = self.client.get

    def token(self):
        return re.search(r'name="token" value="(\w+)"', self.get("/login").text)[1]

    def post(self, path, files=None, **fields):
        return self.client.post(path, data={"token": self.token(), **fields}, files=files)

    def text(self, path):
        return plain(self.get(path))


def plain(response):
    return " ".join(re.sub(r"<[^>]*>", " ", response.text).split())


@contextlib.contextmanager
def serving(ws, *words, file="contest.yaml", jobs=2):
    ws.env.setdefault("JUDGE_JURY_PASSWORD", PASSWORDS["jury"])
    log = ws.root.parent / "server.log"
    arguments = ["serve", *([file] if file else []), "--port", "0", "-j", jobs, *words]
    with log.open("w") as output, ws.start(*arguments, stdout=output) as process:
        wait_until(lambda: "Ctrl-C" in log.read_text() or process.poll() is not None)
        address = re.search(r"http://[\d.:]+", log.read_text())
        assert address, log.read_text()
        server = Server(process, address[0])
        server.log = log.read_text
        with server.client:
            yield server
    assert 'Traceback (most recent call last):\n  File "/' not in log.read_text(), log.read_text()

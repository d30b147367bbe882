"""Opens a contest: its settings, its data, its problems and its judges."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.app.hosting.judges import Judges, open_judges
from judge.app.hosting.problems import ProblemKeeper
from judge.app.hosting.searches import Searches
from judge.app.problems import chosen_problems
from judge.app.session import Session
from judge.contest import jury
from judge.contest.accounts import Accounts
from judge.contest.contest import Contest, now
from judge.contest.database import open_database
from judge.contest.intake import Intake
from judge.contest.logins import Logins
from judge.contest.settings import ContestSettings, practice_settings, read_settings
from judge.contest.teams_file import read_teams
from judge.contest.timetable import Phase
from judge.model.events import Listener
from judge.workspace.workspace import find_root

_DATA_FOLDER = "contest-data"


class HostRequest(NamedTuple):
    """What `judge serve` is asked to host."""

    contest_file: Path | None
    """If None, all of the workspace's problems are served for practice."""
    data: Path | None = None
    jury_password: str | None = None
    jobs: int | None = None
    scheduler: str | None = None
    sandbox: bool = True
    encoding: str | None = None


class Host(NamedTuple):
    """A contest that is being hosted, with all that a front end needs."""

    contest: Contest
    logins: Logins
    accounts: Accounts
    intake: Intake
    problems: ProblemKeeper
    judges: Judges
    searches: Searches
    data: Path
    jury_password: str


@contextlib.contextmanager
def host_contest(request: HostRequest, on_event: Listener) -> Iterator[Host]:
    """Checks everything, starts judging, and yields the contest. Raises UsageError."""
    with contextlib.ExitStack() as stack:
        session = Session(request.jobs, request.sandbox, _workspace(request), request.encoding)
        stack.callback(session.close, cancel=True)
        settings = _settings(session, request.contest_file)
        teams = []
        if settings.teams_file:
            teams = read_teams(settings.teams_file, session.settings().encoding)
        data = (request.data or _usual_data_folder(session, settings)).resolve()
        secrets = [path.resolve() for path in (data, settings.path, settings.teams_file) if path]
        problems = ProblemKeeper(session, settings.problems, secrets, data, on_event)
        loaded = [problems.load(problem_id) for problem_id in settings.problems]

        contest = Contest(settings, stack.enter_context(open_database(data, settings.id)))
        contest.set_problems(loaded)
        logins = Logins(contest)
        accounts = Accounts(contest, logins, data)
        jury_password = accounts.set_up_jury(request.jury_password)
        accounts.set_up_teams(teams)
        judges = stack.enter_context(open_judges(session, contest, request.scheduler, on_event))
        searches = Searches(session, contest, judges.queue)
        stack.callback(searches.close)
        if settings.path is None and contest.phase is Phase.WAITING:
            jury.set_start(contest, now())
        yield Host(
            contest,
            logins,
            accounts,
            Intake(contest),
            problems,
            judges,
            searches,
            data,
            jury_password,
        )


def _workspace(request: HostRequest) -> Path:
    """Returns the workspace around the contest's file or, if there is none, the current folder."""
    if request.contest_file:
        root = find_root(request.contest_file.parent)
        if root:
            return root
    return Path.cwd()


def _settings(session: Session, path: Path | None) -> ContestSettings:
    problem_ids = chosen_problems(session, names=())
    if path is None:
        return practice_settings(problem_ids)
    languages = session.languages().by_id.values()
    language_ids = [language.id for language in languages if language.family.is_for_solutions]
    return read_settings(Path(os.path.abspath(path)), problem_ids, language_ids)


def _usual_data_folder(session: Session, settings: ContestSettings) -> Path:
    parent = settings.path.parent if settings.path else session.root
    assert parent
    return parent / _DATA_FOLDER / settings.id

"""The pure parts of a contest: its settings, its timetable, its standings and its uploads."""

import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge import UsageError, Verdict
from judge.contest import uploads
from judge.contest.errors import Ground, RefusedError
from judge.contest.records import Account, Decisions, Judgement
from judge.contest.settings import ContestSettings, read_settings
from judge.contest.standings import CountedSubmission, ranked
from judge.contest.teams_file import read_teams
from judge.contest.times import format_moment, parse_duration, parse_moment
from judge.contest.timetable import timetable_of

ICPC = ContestSettings("c", "C", ("p", "q"))
IOI = ICPC._replace(scoreboard_type="score")
TEAMS = [Account(name, name, "") for name in "abcd"]


def attempt(team, seconds, verdict, problem="p", **scores):
    judgement = verdict and Judgement(1, 1, 0, 0, 0, Verdict(verdict), scores, 0)
    return CountedSubmission(team, problem, seconds, int(seconds // 60), judgement)


def rows(attempts, settings=ICPC):
    return {row.team: row for row in ranked(TEAMS, ["p", "q"], attempts, settings)}


def test_only_rejections_before_the_first_ac_cost_a_penalty_and_ce_is_none():
    tries = [
        ("CE", 5),
        ("WA", 70),
        (None, 80),
        ("TLE", 90),
        ("AC", 179.999),
        ("WA", 200),
        ("AC", 300),
    ]
    row = rows([attempt("a", time, verdict) for verdict, time in reversed(tries)])["a"]
    assert (row.solved, row.minutes) == (1, 2 + 2 * 20)
    assert (row.cells[0].judged, row.cells[0].pending) == (4, 1)
    assert rows([attempt("a", 5, "WA")])["a"].minutes == 0


def test_a_tie_goes_to_the_earlier_last_ac_and_is_then_shared():
    minutes = {"a": (1, 9), "b": (5, 5), "c": (5, 5.9)}
    attempts = [
        attempt(team, 60 * minute, "AC", problem)
        for team, both in minutes.items()
        for problem, minute in zip("pq", both, strict=True)
    ]
    assert [(team, row.rank) for team, row in rows(attempts).items()] == [
        ("b", 1), ("c", 1), ("a", 3), ("d", 4),
    ]  # fmt: skip


def test_a_first_solve_waits_for_earlier_pending_submissions():
    later = [attempt("b", 20, "AC"), attempt("c", 30, "AC")]
    for earlier, first in ((None, []), ("WA", ["b"]), ("AC", ["a"])):
        board = rows([attempt("a", 10, earlier), *later])
        assert [team for team, row in board.items() if row.cells[0].is_first] == first


def test_a_score_is_the_sum_of_the_best_on_each_subtask():
    attempts = [attempt("a", 60, "WA", x=30, y=0), attempt("a", 120, "TLE", x=0, y=45.5)]
    attempts += [attempt("a", 180, "WA", x=10, y=0), attempt("b", 600, "WA", x=30, y=45.5)]
    board = rows(attempts, IOI)
    assert (board["a"].score, board["a"].cells[0].minute) == (75.5, 2)
    assert [row.rank for row in board.values()] == [1, 1, 3, 3]


@given(
    st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from(["AC", "WA", "CE", None]))),
    st.randoms(),
)
def test_the_order_in_which_submissions_are_replayed_does_not_matter(tries, chance):
    attempts = [attempt(team, 37 * index, verdict) for index, (team, verdict) in enumerate(tries)]
    assert rows(chance.sample(attempts, len(attempts))) == rows(attempts)


def test_an_extension_moves_the_freeze_only_if_that_had_not_begun():
    settings = ICPC._replace(start=0, duration_s=100, freeze_s=20)
    assert timetable_of(settings, Decisions(extension_s=30))[:3] == (0, 130, 110)
    assert timetable_of(settings, Decisions(extension_s=30, frozen_extension_s=30))[:3] == (
        0,
        130,
        80,
    )
    assert timetable_of(settings, Decisions(early_end=50))[:3] == (0, 50, None)


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("5:00:00", 18000), ("90m", 5400), ("2h", 7200), ("1h 30m", 5400), ("0:00:01.5", 1.5)],
)
def test_durations(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize(
    "text", ["2027-03-01T10:00:00+01:00", "2027-03-01 09:00Z", "2027-03-01T10:00:00.000+01"]
)
def test_moments(text):
    assert format_moment(parse_moment(text)) == "2027-03-01T09:00:00.000+00:00"


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("duration: 5", "5:00:00"),
        ("duration: 5:00", "5:00:00"),
        ("duration: 0m", "is zero"),
        ("durration: 2h", "Did you mean 'duration'"),
        ("start_time: 2027-02-30T10:00", "Write a date"),
        ("scoreboard_freeze_duration: 1h", "longer than the contest"),
        ("problems: [p, pp]", "there is no 'pp'"),
        ("problems: [p, p]", "twice"),
        ("problems: []", "is empty"),
        ("teams: nobody.csv", "no file"),
        ("feedback: some", "unknown value"),
        ("penalty_time: -1", "whole number of minutes"),
        ("submissions_per_minute: 0", "from 1"),
        ("id: spring cup", "Use up to 36"),
    ],
)
def test_a_bad_contest_file_is_refused_with_its_line(ws, line, complaint):
    path = ws.write("contest.yaml", f"name: Cup\n{line}\n")
    with pytest.raises(UsageError) as error:
        read_settings(path, ["p"], ["python"])
    assert error.value.line == 2 and complaint in str(error.value)


def test_an_unquoted_duration_is_no_number_in_base_sixty(ws):
    path = ws.write("contest.yaml", "duration: 5:00:00\npenalty_time: 0:10:00\njoin_code: 007")
    settings = read_settings(path, ["p"], [])
    assert (settings.duration_s, settings.penalty_minutes, settings.join_code) == (18000, 10, "007")


def test_teams_as_a_spreadsheet_saves_them(ws):
    path = ws.write("t.csv", "Name;Username\r\nZoé  Li;zoe\r\n;\r\n;bo\r\n".encode("utf-8-sig"))
    assert read_teams(path, None) == [("zoe", "Zoé Li", ""), ("bo", "bo", "")]


@pytest.mark.parametrize("row", ["Ann", "jury", "a b", ",Nameless"])
def test_a_bad_team_is_refused_with_its_line(ws, row):
    with pytest.raises(UsageError) as error:
        read_teams(ws.write("t.csv", f"username,name\nann,A\n{row}\n"), None)
    assert error.value.line == 3


@pytest.mark.parametrize(
    "name", ["../a.py", "/a.py", "a/../../b.py", "a\\b.py", "a\n.py", "x" * 300]
)
def test_a_files_name_cannot_leave_its_folder(name):
    with pytest.raises(RefusedError, match="cannot be the name"):
        uploads.files_in_upload(uploads.zip_of([(name, b"1")]), 100)


def test_a_zip_is_held_to_the_limit_once_unpacked():
    for files in ([("a.py", b"#" * 10**7)], [(f"{n}.py", b"#" * 600) for n in range(2)]):
        with pytest.raises(RefusedError) as error:
            uploads.files_in_upload(uploads.zip_of(files), 1000)
        assert error.value.ground is Ground.TOO_LARGE


def test_a_zip_whose_size_cannot_be_limited_is_refused():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.py", "1")
    with pytest.raises(RefusedError, match="deflate"):
        uploads.files_in_upload(buffer.getvalue(), 1000)


@given(st.integers(0, 120), st.integers(0, 255))
def test_a_damaged_zip_is_read_or_refused(position, byte):
    zipped = bytearray(uploads.zip_of([("a.py", b"print(1)\n" * 9)]))
    zipped[position % len(zipped)] = byte
    try:
        files = uploads.files_in_upload(bytes(zipped), 1000)
    except RefusedError:
        return
    assert list(files.values()) == [b"print(1)\n" * 9]


def test_a_planned_thaw_waits_for_an_extended_end():
    settings = ContestSettings("c", "C", (), start=0, duration_s=100, freeze_s=50)
    timetable = timetable_of(settings, Decisions(thaw=100, extension_s=20))
    assert timetable.is_frozen(110) and not timetable.is_frozen(120)

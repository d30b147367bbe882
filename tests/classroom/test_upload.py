"""A cell of upload.csv is filled only if the student, the column and the scale are certain."""

import csv
from datetime import datetime

import pytest

from judge.classroom.times import parse_time
from judge.model.blanks import Blank, Reason
from judge.report.grades import why_blank
from tests.classroom.test_grade import grade, marks
from tests.support import SUM

WRONG = "print(0)"
CANVAS = "Student,ID,Section,p (55)\nPoints Possible,,,10.00\n"
CANVAS_CLASS = CANVAS + '"Ash, Ann",1,A,\n"Birch, Bo",2,A,\n"Cedar, Cy",3,A,\n'
LATE = ("--due", "2026-03-01 23:59", "--late-penalty", "10")
ANN = "Ann Ash_1_assignsubmission_file/p.py"
BO = "Bo Birch_2_assignsubmission_file/p.py"


def upload(ws, files, roster, column, *options, code=0):
    """Returns the cells of a column, and the reasons for those that were not filled."""
    ws.problem().files("class", files)
    ws.write("r.csv", roster)
    report = grade(ws, "--roster", "r.csv", *options, code=code)
    with open(ws.root / "out/upload.csv", encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if "Points Possible" not in row.values()]
    return [row[column] for row in rows], [each["reason"] for each in report["left_blank"]]


def refusal(ws, files, *options):
    ws.problem().files(".", files)
    return ws.refusal("grade", "class", "--out", "out", *options)


def test_every_reason_has_a_sentence_of_its_own():
    assert len({why_blank(Blank(reason)) for reason in Reason}) == len(Reason)


@pytest.mark.parametrize(
    ("roster", "column", "cell"),
    [
        ('ID,Name,Status,Bewertung,Bestwertung\nTeilnehmer/in1,Ann Ash,-,,"8,00"', "Bewertung", "8"),
        ("ID,氏名,状態,評点,最大評点\n参加者1,Ann Ash,-,,7.50", "評点", "7.5"),
        ('Identificativo,Nome,Email,Voto,Max\nPartecipante 1,Ann Ash,a@b,,"7,50"', "Voto", "7,5"),
        ("Identifier,Full name,Grade,Maximum grade,Room (2)\nParticipant 1,Ann Ash,,9,", "Grade", "9"),
        ("Student,Room (2)\nAnn Ash,north", "Grade", "100"),
    ],
)  # fmt: skip
def test_the_column_for_the_marks_is_found(ws, roster, column, cell):
    assert upload(ws, {ANN: SUM}, roster, column) == ([cell], [])


@pytest.mark.parametrize(
    "roster",
    [
        "Student,Score,Points\nAnn Ash,,",
        "Student,ID,Section,Quiz (5)\nPoints Possible,,,10\nAnn Ash,1,A,\nBo,2,A,7",
    ],
)
def test_a_column_that_may_be_for_something_else_is_not_taken(ws, roster):
    assert "--column" in refusal(ws, {f"class/{ANN}": SUM, "r.csv": roster}, "--roster", "r.csv")


@pytest.mark.parametrize(
    ("roster", "column", "reason"),
    [
        ('ID,Name,Status,Note,Skala\nTeilnehmer/in1,Ann Ash,-,,"nein\nja"', "Note", "named-scale"),
        ("Identifier,Full name,Grade,Scale\nParticipant 1,Ann Ash,,No Yes", "Grade", "named-scale"),
        ("Identifier,Full name,Grade\nParticipant 1,Ann Ash,", "Grade", "unknown-maximum"),
        ("Student,ID,Section,p (5)\nAnn Ash,1,A,", "p (5)", "unknown-maximum"),
        ("Student,ID,p (5)\nPoints Possible,,0.00\nAnn Ash,1,", "p (5)", "unknown-maximum"),
        ('Student,Score,Max Points\nAnn Ash,,"1,000"', "Score", "unknown-maximum"),
        ("Name,p [Total Pts: 9 Letter] |1\nAnn Ash,", "p [Total Pts: 9 Letter] |1", "named-scale"),
        ("Name,p [Punkte: 9] |1\nAnn Ash,", "p [Punkte: 9] |1", "unknown-maximum"),
    ],
)
def test_no_number_is_written_on_an_unknown_scale(ws, roster, column, reason):
    assert upload(ws, {ANN: SUM}, roster, column) == ([""], [reason])


@pytest.mark.parametrize("old", ["B+", "85%", "complete"])
def test_other_marks_show_that_a_column_is_not_of_points(ws, old):
    roster = f"{CANVAS}Ann,1,A,\nBo,2,A,{old}\n"
    files = {"ann_1_9_p.py": SUM}
    assert upload(ws, files, roster, "p (55)") == (["", old], ["named-scale"] * 2)
    assert upload(ws, files, roster, "p (55)", "--out-of", "10") == (["10", old], ["has-text"])


def test_what_the_teacher_typed_stays(ws):
    files = {f"{who}/p.py": SUM for who in "abcd"}
    roster = "id,mark\na,40\nb,EX\nc,100.00\nd,-\n"
    kept = (["40", "EX", "100.00", "100"], ["has-mark", "has-text"])
    assert upload(ws, files, roster, "mark") == kept
    replaced = (["100", "EX", "100.00", "100"], ["has-text"])
    assert upload(ws, files, roster, "mark", "--overwrite") == replaced


@pytest.mark.parametrize(
    ("other", "cell"),
    [("task.pdf", "0"), ("p.py", "0"), ("bo.pdf", ""), ("mine.py", ""), ("robert/p.py", "")],
)
def test_a_zero_needs_every_hand_in_to_have_an_owner(ws, other, cell):
    cells, _ = upload(ws, {"al/p.py": SUM, other: SUM}, "id\nal\nbo\n", "Grade")
    assert cells == ["100", cell]
    assert ["bo", cell, cell] in marks(ws)


def test_namesakes_and_several_programs_get_no_mark(ws):
    files = {"J Li/p.py": SUM, "al/x.py": SUM, "al/y.py": WRONG}
    cells, reasons = upload(ws, files, "id,name\n1,J Li\n2,J Li\nal,A\n", "Grade", "--problem", "p")
    assert cells == ["", "", ""]
    assert set(reasons) == {"several-programs", "unmatched-hand-in", "not-on-roster"}


def test_a_moodle_number_is_not_taken_for_another_lists_id(ws):
    roster = "id,name\n1,Bo Birch\n2,Ann Ash\n"
    assert upload(ws, {ANN: SUM, BO: WRONG}, roster, "Grade") == (["0", "100"], [])


def test_blind_marking(ws):
    files = {"Teilnehmerin_2_assignsubmission_file/p.py": SUM}
    roster = "ID,Stand,Note,Max\nTeilnehmer/in1,-,,5.00\nTeilnehmer/in2,-,,5.00\n"
    assert upload(ws, files, roster, "Note") == (["0", "5"], [])
    assert marks(ws)[2][0] == "Teilnehmer/in2"


def test_moodle_teams_in_another_language(ws):
    files = {"A 1_3_assignsubmission_file/p.py": SUM, "B_1_assignsubmission_file/p.py": WRONG}
    members = enumerate(("Al,-,A_1", "Bo,-,A_1", "Cy,-,B", "Di,-,C"), 1)
    roster = "Identifiant,Nom,Statut,Groupe,Note,Max\n"
    roster += "".join(f"Participant{number},{rest},,10.00\n" for number, rest in members)
    assert upload(ws, files, roster, "Note") == (["10", "10", "0", "0"], [])


def test_a_canvas_group_needs_the_list_of_teams(ws):
    files = {"redteam_1_9_p.py": SUM}
    assert upload(ws, files, CANVAS_CLASS, "p (55)") == (["10", "", ""], ["unknown-team"] * 2)
    ws.write("t.csv", "team,student\nRed Team,1\nRed Team,Bo Birch\nBlue,3\n")
    assert upload(ws, files, CANVAS_CLASS, "p (55)", "--teams", "t.csv") == (["10", "10", "0"], [])


def test_a_team_shares_one_members_hand_in_but_not_one_of_two(ws):
    ws.write("t.csv", "team,student\nx,a\nx,b\ny,c\ny,d\ny,e\n")
    files = {"a/p.py": SUM, "c/p.py": SUM, "d/p.py": WRONG}
    found = upload(ws, files, "id\na\nb\nc\nd\ne\nf\n", "Grade", "--teams", "t.csv")
    assert found == (["100", "100", "100", "0", "", ""], ["several-hand-ins", "unknown-team"])


def test_teams_without_a_roster(ws):
    ws.problem().files("class", {"red/p.py": SUM, "cy/p.py": SUM})
    ws.write("t.csv", "team,student\nred,al\nred,bo\nblue,cy\nblue,di\ngreen,ed\n")
    grade(ws, "--teams", "t.csv")
    totals = {row[0]: row[2] for row in marks(ws)[1:]}
    assert totals == {"al": "100", "bo": "100", "cy": "100", "di": "100", "ed": "0"}


def test_github_teams_and_a_repository_that_was_not_cloned(ws):
    roster = "github_username,student_repository_name,points_awarded,points_available\n"
    roster += "a,hw-red,0,10\nb,hw-red,0,10\nc,hw-blue,3,10\n"
    found = upload(ws, {"hw-submissions/hw-red/p.py": SUM}, roster, "points_awarded")
    assert found == (["10", "10", "3"], ["not-in-download"])


def test_gradescope_teams_several_documents_and_a_missing_folder(ws):
    metadata = (
        "---\nsubmission_1:\n  :submitters:\n  - :sid: a\n  - :sid: b\n...\n"
        "submission_2:\n  :submitters:\n  - :sid: c\n---\nsubmission_3: broken\n"
    )
    files = {"submission_metadata.yml": metadata, "submission_1/p.py": SUM}
    found = upload(ws, files, "SID\na\nb\nc\n", "Grade", code=2)
    assert found == (["100", "100", ""], ["not-graded"])


@pytest.mark.parametrize(
    ("time", "due", "cell", "reasons"),
    [
        ("2026-03-04 10:00", "", "70", []),
        ("2026-03-04 10:00", "2026-03-04", "100", []),
        ("2026-03-01 10:00", "2026-02-28", "90", []),
        ("2026-03-04 10:00", "04/03/2026", "", ["unknown-deadline"]),
        ("04/03/2026 10:00", "", "", ["unknown-time"]),
    ],
)
def test_a_penalty_needs_both_times(ws, time, due, cell, reasons):
    roster = f"id,submission time,due date\na,2026-03-01 09:00,2026-03-01 23:59\nb,{time},{due}\n"
    found = upload(ws, {"a/p.py": SUM, "b/p.py": SUM}, roster, "Grade", *LATE)
    assert found == (["100", cell], reasons)


def test_times_in_a_translated_worksheet(ws):
    roster = "ID,Name,Status,Fällig,Note,Max,Abgabe\n"
    roster += 'Teilnehmer/in1,Ann Ash,-,8. März 2026 23:59,,10.00,"Mittwoch, 4. März 2026, 10:00"\n'
    options = (*LATE, "--heading", "time=Abgabe")
    assert upload(ws, {ANN: SUM}, roster, "Note", *options) == ([""], ["unknown-deadline"])
    options += ("--heading", "due=Fällig")
    assert upload(ws, {ANN: SUM}, roster, "Note", *options) == (["10"], [])


def test_canvas_does_not_say_how_late(ws):
    files = {"ashann_LATE_1_9_p.py": SUM, "birchbo_2_8_p.py": SUM}
    found = upload(ws, files, CANVAS_CLASS, "p (55)", "--late-penalty", "10")
    assert found == (["", "10", "0"], ["unknown-time"])


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("Wednesday, March 4, 2026, 12:05 AM", datetime(2026, 3, 4, 0, 5)),
        ("mercredi 4 mars 2026, 13:05", datetime(2026, 3, 4, 13, 5)),
        ("quarta-feira, 4 de março de 2026, 13:05", datetime(2026, 3, 4, 13, 5)),
        ("2026-03-04 13:05:00.123 -0800", datetime.fromisoformat("2026-03-04T13:05-08:00")),
        ("2026-03-04 13.05", None),
        ("31 February 2026", None),
    ],
)
def test_times(text, time):
    assert parse_time(text) == time


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("out/adjust.csv", "student,problem,points,note\n\na,p,7,5,good", "csv:3: has more cells"),
        ("out/adjust.csv", "student,problem,points,note,\na,p,7,right, but", "has more cells"),
        ("out/adjust.csv", "student,problem,points,note\na,p,7,5", "may be one number"),
        ("out/adjust.csv", "student,points,points\na,7,5", "two columns"),
        ("r.csv", "name,id,mark\nAsh, Ann,a,\nBo,b,", "csv:2: has more cells"),
        ("t.csv", "team,student\nx,a,b", "has more cells"),
        ("t.csv", "team,student\nx", "names no student"),
        ("t.csv", "team,student\nx,a\ny,a", "in two teams"),
        ("t.csv", "team,student\nx,z", "not on the roster"),
    ],
)
def test_a_line_that_could_be_misread_is_refused(ws, name, text, message):
    files = {"class/a/p.py": SUM, "r.csv": "id\na\nb", "t.csv": "team,student\nx,a", name: text}
    assert message in refusal(ws, files, "--roster", "r.csv", "--teams", "t.csv")


@pytest.mark.parametrize(
    "option", [["--column", "x"], ["--heading", "id=x"], ["--out-of", "5"], ["--overwrite"]]
)
def test_an_option_for_the_roster_is_not_ignored_in_silence(ws, option):
    ws.problem().write("class/a/p.py", SUM)
    assert f"{option[0]} has no effect" in ws.judge("grade", "class", "--out", "o", *option).stderr


def test_a_source_that_is_too_large_to_read_is_no_zero(ws):
    files = {"a/p.py": SUM, "b/p.py": SUM + " " * (8 << 20)}
    assert upload(ws, files, "id\na\nb\n", "Grade", code=2) == (["100", ""], ["not-graded"])


def test_a_single_mark_is_not_taken_for_the_maximum(ws):
    roster = "ID,Name,Status,Note,Max\n"
    roster += 'Teilnehmer/in1,Ann Ash,-,,"24,00"\nTeilnehmer/in2,Bo Birch,-,"13,50","24,00"\n'
    assert upload(ws, {ANN: SUM, BO: SUM}, roster, "Note") == (["24", "13,50"], ["has-mark"])

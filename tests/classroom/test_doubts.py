"""Cases in which a confident mark would be wrong, so the mark is left blank or is listed."""

import pytest

from judge.classroom.names import is_named_after
from tests.classroom.test_grade import grade, marks
from tests.classroom.test_upload import ANN, LATE, WRONG, refusal, upload
from tests.support import JUDGE, SUM


def test_a_canvas_hand_in_may_be_a_groups_if_the_roster_has_no_names(ws):
    found = upload(ws, {"redteam_101_5001_p.py": SUM}, "id\n101\n102\n", "Grade")
    assert found == (["100", ""], ["unknown-team"])


def test_a_number_that_is_a_team_and_an_outsiders_id_gives_no_mark(ws):
    ws.write("t.csv", "team,student\n2,1\n2,3\n1,2\n1,4\nx,5\n")
    files = {"1/p.py": SUM, "2/p.py": WRONG, "5/p.py": SUM}
    cells, _ = upload(ws, files, "id\n1\n2\n3\n4\n5\n", "Grade", "--teams", "t.csv")
    assert cells == ["", "", "", "", "100"]


def test_without_a_roster_such_a_number_is_refused(ws):
    files = {"class/1/p.py": SUM, "class/2/p.py": WRONG, "t.csv": "team,student\n2,1\n1,2\n"}
    assert "both a team and a student" in refusal(ws, files, "--teams", "t.csv")


def test_an_own_column_that_has_marks_needs_its_scale(ws):
    files, roster = {"ann/p.py": SUM, "bob/p.py": SUM}, "student,Score\nann,15\nbob,\n"
    assert upload(ws, files, roster, "Score") == (["15", ""], ["unknown-maximum"] * 2)
    assert upload(ws, files, roster, "Score", "--out-of", "20") == (["15", "20"], ["has-mark"])


def test_a_stray_text_file_may_be_a_hand_in(ws):
    found = upload(ws, {"al/p.py": SUM, "bob_p.py.txt": SUM}, "id\nal\nbob\n", "Grade")
    assert found == (["100", ""], ["unmatched-hand-in"])


@pytest.mark.parametrize(("day", "cell"), [("2026-03-01", ""), ("2026-02-28", "100")])
def test_a_date_stands_for_any_time_of_its_day(ws, day, cell):
    options = ("--due", "2026-03-01 12:00", "--late-penalty", "50")
    cells, _ = upload(ws, {"a/p.py": SUM}, f"id,submission time\na,{day}\n", "Grade", *options)
    assert cells == [cell]


def test_a_timeout_that_a_busy_machine_can_cause_is_listed(ws):
    ws.problem("time_limit: 0.2").write("class/a/p.py", "import time; time.sleep(60)")
    assert any("machine was busy" in doubt["why"] for doubt in grade(ws)["by_hand"])


@pytest.mark.parametrize("names", [("x.py", "y.py"), ("p.py", "p-1.py"), ("hw.py", "hw (1).py")])
def test_several_programs_are_blank_everywhere(ws, names):
    files = {f"al_17_903_{names[0]}": WRONG, f"al_17_950_{names[1]}": SUM}
    assert upload(ws, files, "id,name\n17,Al\n", "Grade") == ([""], ["several-programs"])
    assert marks(ws)[1] == ["Al", "", ""]


@pytest.mark.parametrize("name", ["file/p.py.txt", "file/p.ipynb", "onlinetext/onlinetext.html"])
def test_a_program_in_a_form_that_is_not_read_is_no_zero(ws, name):
    files = {f"Al_1_assignsubmission_{name}": SUM}
    assert upload(ws, files, "name\nAl\n", "Grade", code=2) == ([""], ["not-graded"])


def test_an_absence_overwrites_no_mark(ws):
    found = upload(ws, {"a/p.py": SUM}, "id,mark\na,40\nb,70\n", "mark", "--overwrite")
    assert found == (["100", "70"], ["has-mark"])


def test_the_order_of_a_titles_words_counts(ws):
    ws.problem("title: Lab 2 part 1").write("class/al_1_9_p.py", SUM)
    heading = "Student,ID,Section,Lab 1 part 2 (5),Quiz (6)"
    ws.write("r.csv", f"{heading}\nPoints Possible,,,10,10\nAl,1,A,,\n")
    assert "--column" in ws.refusal("grade", "class", "--out", "out", "--roster", "r.csv")


def test_digits_tell_a_group_from_a_student():
    assert not is_named_after("lee2", "Ann Lee")
    assert is_named_after("lee2ann", "Ann Lee 2")


def test_an_unexplained_date_after_the_marks_may_be_a_deadline(ws):
    roster = "ID,Name,Status,Note,Max,Abgabe,Fällig\n"
    roster += "Teilnehmer/in1,Ann Ash,-,,10.00,2. März 2026 10:00,5. März 2026 23:59\n"
    options = (*LATE, "--heading", "time=Abgabe")
    assert upload(ws, {ANN: SUM}, roster, "Note", *options) == ([""], ["unknown-deadline"])


@pytest.mark.parametrize("spec", ["time_limit: [", "interactive: true"])
def test_a_bad_problem_leaves_its_marks_and_the_totals_blank(ws, spec):
    ws.problem(spec, name="q")
    files = {"al/p.py": SUM, "al/q.py": SUM}
    found = upload(ws, files, "id\nal\nbo\n", "Grade", code=2)
    assert found == (["", ""], ["not-graded"] * 2)
    assert marks(ws) == [["student", "p", "q", "total"], ["al", "100", "", ""], ["bo", "0", "", ""]]
    report = grade(ws, code=2)
    assert [error["name"] for error in report["errors"]] == ["q"]
    assert not report["ok"]
    assert "Total: not graded yet" in (ws.root / "out/feedback/al.html").read_text()


def test_a_name_outside_ascii_under_an_ascii_locale(ws):
    ws.problem().files("class", {"Zoë/p.py": SUM, "al/übung/p.py": SUM})
    ws.env |= {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    ws.command = JUDGE
    grade(ws, code=2)
    assert marks(ws)[1:] == [["al", "", ""], ["Zoë", "100", "100"]]
    assert (ws.root / "out/feedback/Zoë.html").exists()


def test_the_marks_come_first_and_the_next_step_last(ws):
    ws.problem().write("class/al/p.py", SUM)
    lines = ws.judge("grade", "class", "--out", "out").stdout.splitlines()
    assert lines[0].startswith("student")
    assert lines[-1] == "Next, open out/report.html."
    assert "Recognised" not in "".join(lines)
    assert "Recognised plain" in ws.judge("grade", "class", "--out", "out", "-v").stdout

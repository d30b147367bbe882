"""From each platform's download and roster to the file that goes back."""

import csv
import io
import json
import subprocess
import tarfile
import zipfile

import pytest

from tests.classroom.test_grade import TESTS, grade, marks
from tests.support import SUM, need

HALF = "print(3)"
TWO_FILES = {"main.py": "from maths import add\nadd()", "maths.py": f"def add(): {SUM}"}


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(name, text):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        entry = tarfile.TarInfo(name)
        entry.size = len(text)
        archive.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


KINDS = [  # what a student hands in, and the share of the marks that it earns
    ({"hw.py": SUM}, 1),
    ({"My Work (1).py": HALF, "notes.pdf": "%PDF"}, 0.5),
    (TWO_FILES, 1),
    (
        {
            "hw.zip": zipped(
                {
                    "hw/a.py": SUM,
                    "hw/env/pyvenv.cfg": "",
                    "hw/env/x.py": "1",
                    "hw/tempCodeRunnerFile.py": "2",
                }
            )
        },
        1,
    ),
    ({"hw.tar.gz": tarred("src/a.py", HALF), "data.db": "x"}, 0.5),
    ({"hw.zip": zipped({"a.py": SUM})[:30]}, None),
    ({"hw.docx": "PK"}, 0),
    ({}, 0),
    ({"hw.py": "n = input('Enter a and b: ')\nprint(sum(map(int, n.split())))"}, 0),
    ({"hw.py": SUM.encode("utf-16"), "test_hw.py": "1 / 0"}, 1),
]
CLASS = [
    (n, f"Zoë Student{n % 28}", *KINDS[n % len(KINDS)]) for n in range(30)
]  # two pairs share a name


def moodle():
    files = {
        f"{who}_{500 + n}_assignsubmission_file/{name}": text
        for n, who, own, _ in CLASS
        for name, text in own.items()
    }
    files["Zoë Student0_500_assignsubmission_onlinetext/onlinetext.html"] = "hi"
    rows = (f'Participant {500 + n};"{who}";00{n};;"20,00";-\r\n' for n, who, _, _ in CLASS)
    return (
        files,
        (
            "Identifier;Full name;ID number;Grade;Maximum grade;Last modified (grade)\r\n"
            + "".join(rows)
        ).encode("utf-8-sig"),
        3,
    )


def canvas():
    files = {
        f"studentzoë_{'LATE_' * (n == 0)}{70 + n}_9{n}{k}_{name.replace('maths', 'maths-1')}": text
        for n, _, own, _ in CLASS
        for k, (name, text) in enumerate(own.items())
    }
    rows = (f'"{who}, Z",{70 + n},2E{n},A,7,\n' for n, who, _, _ in CLASS)
    return (
        files,
        (
            "Student,ID,SIS User ID,Section,Quiz (11),P (12)\n    Points Possible,,,,10.00,20.00\n"
            + "".join(rows)
        ).encode(),
        5,
    )


def blackboard():
    files = {}
    for n, who, own, _ in CLASS:
        for day, handed_in in ((1, {"old.py": "0"}), (2, own)) if own else ():
            start = f"HW_1_u_{n:03}_attempt_2026-03-0{day}-10-00-00"
            files |= {f"{start}.txt": f"Name: {who} (u_{n:03})\n"} | {
                f"{start}_{name}": text for name, text in handed_in.items()
            }
    rows = (
        f'"{who}"\t"u_{n:03}"\t"9"\t"Needs Grading"\r\n'.replace(
            "Needs Grading", "Needs Grading" * bool(own)
        )
        for n, who, own, _ in CLASS
    )
    heading = '"Last Name"\t"Username"\t"Quiz [Total Pts: 9 Score] |1"\t"HW_1 [Total Pts: 20 Score] |2"\r\n'
    return files, (heading + "".join(rows)).encode("utf-16"), 3


def gradescope():
    files = {
        f"assignment_5_export/submission_{n}/{name}": text
        for n, _, own, _ in CLASS
        for name, text in own.items()
    }
    about = "submission_{0}:\n  :submitters:\n  - :name: {1}\n    :sid: '00{0}'\n  :created_at: 2026-03-01 10:00:00.000000000 Z\n"
    files["assignment_5_export/submission_metadata.yml"] = "".join(
        about.format(n, who) for n, who, own, _ in CLASS if own
    )
    rows = (f"{who},{n},,20.0\n" for n, who, _, _ in CLASS)  # a spreadsheet has dropped the zeros
    return files, ("Name,SID,Total Score,Max Points\n" + "".join(rows)).encode(), 2


def cells(data):
    text = data.decode("utf-16" if data.startswith(b"\xff\xfe") else "utf-8")
    return list(
        csv.reader(io.StringIO(text), delimiter=max(",;\t", key=text.partition("\n")[0].count))
    )


@pytest.mark.parametrize("platform", [moodle, canvas, blackboard, gradescope])
def test_a_messy_class_there_and_back(ws, platform):
    files, roster, column = platform()
    ws.problem("scoring: sum", TESTS).files(".", {"c.zip": zipped(files), "roster.csv": roster})
    report = grade(ws, "--roster", "roster.csv", path="c.zip", code=2)
    assert report["platform"].lower() == platform.__name__ and len(marks(ws)) == 31
    before, after = cells(roster), cells((ws.root / "out/upload.csv").read_bytes())
    for (*_, share), old in zip(CLASS, before[-30:], strict=True):
        old[column] = old[column] if share is None else f"{20 * share:g}"
    assert after == before
    reasons = " ".join(each["why"] for each in report["by_hand"])
    assert all(words in reasons for words in ("a prompt", "hw.zip", "hw.docx"))
    names = zipfile.ZipFile(ws.root / "out/feedback.zip").namelist()
    wanted = {
        moodle: "Zoë Student1_501_assignsubmission_file/feedback.html",
        canvas: "studentzoë_71_910_feedback.html",
    }
    assert len(names) == 27 and wanted.get(platform, names[0]) in names


@pytest.mark.parametrize(
    ("names", "platform"),
    [
        (["hw-submissions/hw-al/a.py", "hw-submissions/hw-bo/a.py"], "GitHub Classroom"),
        (["source/al/p/p.py", "source/bo/p.py", "data/p/1.in", "r.cdf"], "Lemon"),
        (["[al][p].py", "12[bo][P].py"], "Themis"),
        (["Contestants/al/p.py", "Contestants/bo/p.py", "Tasks/p/t1/p.inp"], "Themis"),
        (["al_1_assignsubmission_file_a.py", "bo_2_assignsubmission_file_/a.py"], "Moodle"),
    ],
)
def test_other_layouts(ws, names, platform):
    ws.problem().files("class", dict.fromkeys(names, SUM))
    assert grade(ws)["platform"] == platform
    assert marks(ws)[1:] == [["al", "100", "100"], ["bo", "100", "100"]]


@pytest.mark.parametrize("pattern", ["1234{}-56789 - Al - Mar 1/p.py", "submission_{}/p.py"])
def test_an_unknown_layout_is_refused(ws, pattern):
    ws.problem().files("class", {pattern.format(n): SUM for n in range(3)})
    assert pattern.format(0)[:-5] in ws.refusal("grade", "class", "--out", "out")


def test_a_damaged_entry_of_the_download_costs_only_its_student(ws):
    whole = zipped({"al/p.py": SUM, "bo/p.py": "# unmistakable"})
    ws.problem().write("c.zip", whole.replace(b"unmistakable", b"unmistakenly"))
    grade(ws, path="c.zip", code=2)
    assert marks(ws)[1:] == [["al", "100", "100"], ["bo", "", ""]]


@pytest.mark.slow
def test_programs_of_several_compiled_files(ws):
    need("javac")
    files = {
        "al/main.c": '#include <stdio.h>\nint three(void);\nint main(void) { printf("%d", three()); }',
        "al/lib.c": "int three(void) { return 3; }",
        "al/scratch.c": "this is not C",
        "al/build/x.c": "int main(void) {}",
        "bo/src/hw/App.java": "package hw; public class App { public static void main(String[] a) { System.out.print(Lib.N); } }",
        "bo/src/hw/Lib.java": "package hw; class Lib { static int N = 3; }",
    }
    ws.problem().files("class", files)
    grade(ws, "--problem", "p")
    assert marks(ws)[1:] == [["al", "100", "100"], ["bo", "100", "100"]]


def test_prompts_are_named_and_can_be_accepted(ws):
    files = {
        "al/p.py": "print(sum(map(int, input('num1:').split())) + .0)",
        "bo/p.py": f"{SUM}\ninput('Press Enter')",
        "cy/p.py": "print('3 or 4')",
    }
    ws.problem().files("class", files)
    assert "press Enter" in {each["student"]: each["why"] for each in grade(ws)["by_hand"]}["bo"]
    grade(ws, "--compare", "numbers")
    assert [row[1] for row in marks(ws)[1:]] == ["100", "100", "0"]


def test_numbers_cannot_accept_everything(ws):
    assert ws.problem("compare: numbers", {"1": ("", "YES")}).test("print('NO')")["verdict"] == "WA"


def test_points_lateness_and_adjustments(ws):
    times = {"al": "01-23-59-30", "bo": "02-00-00-00", "cy": "04-09-00-00", "di": "09-00-00-00"}
    ws.problem("points: 8").files(
        "class", {f"T_{who}_attempt_2026-03-{time}_p.py": SUM for who, time in times.items()}
    )
    ws.write("out/adjust.csv", "student;problem;points;note\ndi;p;7,5;was ill\n")
    grade(ws, "--due", "2026-03-01", "--late-penalty", "25")
    assert [row[1] for row in marks(ws)[1:]] == ["8", "6", "2", "7.5"]
    assert marks(ws)[2][3] == "p: 1 day late: less 25% of 8"
    assert "was ill" in (ws.root / "out/feedback/di.html").read_text()
    ws.write("out/adjust.csv", "student,problem,points\ndy,p,1\n")
    assert "adjust.csv:2: 'dy' is no student" in ws.refusal("grade", "class", "--out", "out")


def by_hand(report):
    return {each["student"]: each["why"] for each in report["by_hand"]}


def test_a_choice_between_versions_is_listed(ws):
    files = {"al/p.py": HALF, "al/p (1).py": SUM, "bo/old/p.py": HALF, "bo/hw.py": SUM}
    ws.problem().files("class", files | {"cy/p.py": SUM, "cy/p copy.py": SUM})
    listed = by_hand(grade(ws, "--problem", "p"))
    assert list(listed) == ["al", "bo"]
    assert "p (1).py" in listed["al"]
    assert "hw.py" in listed["bo"]


def test_a_header_keeps_the_name_by_which_it_is_included(ws):
    need("gcc")
    main = '#include <stdio.h>\n#include "lab-1.h"\nint main(void) { printf("%d", N); }'
    ws.problem().files("class", {"al/p.c": main, "al/lab-1.h": "#define N 3"})
    grade(ws)
    assert marks(ws)[1][1] == "100"


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["2021-12345.py", "2021-12346.py", "task.pdf", "notes.txt"], ["2021-12345", "2021-12346"]),
        (["al/p.py", "bo/p.py", "bo/results.sqlite"], ["al", "bo"]),
        (["t-1/.git/x", "t-1/p.py", "t-2/.git/x", "t-2/p.py", "solo/p.py"], ["solo", "t-1", "t-2"]),
    ],
)
def test_stray_files_neither_make_nor_lose_a_student(ws, names, students):
    ws.problem().files("class", dict.fromkeys(names, SUM))
    grade(ws, "--problem", "p")
    assert marks(ws)[1:] == [[each, "100", "100"] for each in students]


def test_a_stranger_with_a_students_name_takes_nothing(ws):
    for user, name, code in (("js1", "J S", SUM), ("js2", "J S", "0"), ("wl", "W L", SUM)):
        start = f"class/T_{user}_attempt_2026-03-01-10-00-00"
        ws.files(".", {f"{start}.txt": f"Name: {name} ({user})\n", f"{start}_p.py": code})
    ws.problem().write("r.csv", "Name,Username,Grade\nJ S,js1,40\nL W,lw,\n")
    listed = by_hand(grade(ws, "--roster", "r.csv", "--overwrite"))
    assert (ws.root / "out/upload.csv").read_text().endswith("J S,js1,100\nL W,lw,\n")
    assert "replaces the roster's mark of 40" in listed["J S (js1)"]


def test_a_worksheet_tells_of_extensions_and_of_hand_ins_that_the_download_lacks(ws):
    time, until = "3 March 2026 10:00", "Extension granted until: 6 March 2026 23:59"
    ws.problem().write("class/Al_1_assignsubmission_file/p.py", SUM)
    heading = "Identifier,Full name,Status,Grade,Last modified (submission)"
    ws.write("r.csv", f"{heading}\nParticipant 1,Al,{until},,{time}\nParticipant 2,Bo,,,{time}\n")
    ws.write("out/adjust.csv", "student,problem,points\nBo,p,750\n")
    options = ("--due", "2026-03-01", "--late-penalty", "10", "--out-of", "100")
    report = grade(ws, "--roster", "r.csv", *options)
    assert marks(ws)[1][:2] == ["Al", "100"]
    assert [each["why"] for each in report["by_hand"]] == [
        "has handed in, says the roster, but is not in the download",
        "p: 750 is more than its 100 points",
    ]


def test_hand_edits_are_kept_and_old_pages_go(ws):
    ws.problem().files("class", {"al/p.py": SUM, "bo/p.py": SUM, "cy/p.py": SUM})
    grade(ws)
    ws.files("out", {"grades.csv": "mine", "feedback/own.html": ""})
    (ws.root / "class/bo").rename(ws.root / "gone")
    grade(ws), grade(ws)
    assert [path.read_text() for path in ws.root.glob("out/grades.edited*")] == ["mine"]
    assert sorted(path.stem for path in ws.root.glob("out/feedback/*")) == ["al", "cy", "own"]


def test_a_stranger_is_listed_and_an_excused_student_stays_so(ws):
    ws.problem().files("class", {"al_1_5_p.py": SUM, "eve_9_6_p.py": SUM})
    ws.write(
        "r.csv", "Student,ID,Section,A (1),B (2)\nPoints Possible,,,5,5\nAl,1,S,,\nBo,2,S,EX,\n"
    )
    assert "--column" in ws.refusal("grade", "class", "--out", "out", "--roster", "r.csv")
    report = grade(ws, "--roster", "r.csv", "--column", "a")
    assert (ws.root / "out/upload.csv").read_text().endswith("Al,1,S,5,\nBo,2,S,EX,\n")
    assert [each["student"] for each in report["by_hand"]] == ["Bo", "eve"]


@pytest.mark.slow
def test_a_gradescope_autograder_runs_with_and_without_the_sandbox(ws):
    need("javac")
    checker = {
        "c.py": "import sys, same; exit(same.read(sys.argv[2]) != same.read(sys.argv[3]))",
        "same.py": "def read(p): return open(p).read()",
    }
    ws.problem("scoring: sum\npoints: 10\nchecker: c.py", TESTS, {"reference.py": SUM}, checker)
    ws.judge("export", "p", "a.zip", "--format", "gradescope")
    root = ws.files("autograder", {"submission/mine.py": HALF})
    zipfile.ZipFile(ws.root / "a.zip").extractall(root / "source")
    (root / "run_autograder").write_bytes((root / "source/run_autograder").read_bytes())
    subprocess.run(["sh", "source/setup.sh"], cwd=root, check=True)
    for withheld in ("", "landlock,seccomp"):
        subprocess.run(
            ["env", f"JUDGE_WITHHOLD={withheld}", "sh", "run_autograder"], cwd=root, check=True
        )
        text = (root / "results/results.json").read_text()
        (root / "results/results.json").unlink()
        assert (json.loads(text)["score"], json.loads(text)["tests"][0]["max_score"]) == (5, 10)
        assert "3133" not in text and "secret" not in text

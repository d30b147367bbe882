import pytest

TALKER = """
import pathlib, sys
task, feedback = open(sys.argv[1]).read().strip(), pathlib.Path(sys.argv[3])
print(task, flush=True)
if input() != task:
    exit(43)
if task != "3":
    (feedback / "nextpass.in").write_text(str(int(task) + 1))
exit(42)
"""


@pytest.fixture
def problem(ws):
    ws.judge("new", "p", "--kind", "multi-pass")
    return ws


def test_the_template_works_and_a_failure_names_its_pass(problem):
    assert problem.verdicts(code=0) == {"reference.py": "AC"}
    problem.write("a.py", "print('a' if input()[0] == 'e' else 0)")
    shown = problem.judge("submit", "p", "a.py", code=1).stdout
    assert "pass 2: that is not the number" in shown and "decode a" in shown


def test_nothing_is_carried_between_passes(problem):
    source = """
        import builtins, glob, os
        task, word = input().split()
        if task == "encode":
            builtins.kept = os.environ["KEPT"] = word
            open("kept", "w").write(word)
            print("a")
        else:
            files = (open(each).read() for each in glob.glob("**", recursive=True))
            print(getattr(builtins, "kept", os.environ.get("KEPT")) or next(files, 0))
        """
    assert problem.test(source)["verdict"] == "WA"


@pytest.mark.parametrize(
    ("passes", "source", "verdict"),
    [
        (3, "print(input())", "AC"),
        (2, "print(input())", "JE"),
        (3, "print(min(input(), '2'))", "WA"),
    ],
)
def test_interactive_passes(ws, passes, source, verdict):
    ws.problem(f"passes: {passes}\ninteractor: i.py", {"1": ("1",)}, beside={"i.py": TALKER})
    assert ws.test(source)["verdict"] == verdict


def test_passes_need_a_program_that_hands_on(ws):
    assert "nothing starts the next pass" in ws.problem("passes: 2").refusal("list")

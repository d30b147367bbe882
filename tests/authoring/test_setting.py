import pytest

from tests.support import SUM, need

STATEMENT = r"""# Sum

Print $a_1 + b$ <script>x</script>, $\text{<img src=x onerror=y>}$, for $5 or $6.

![a dot](pictures/dot.png)

| a | b |
|---|--:|
| 1 | 2 |

{{nextsample}}

The end.
"""
SAMPLES = {"sample-1": ("1 2\n", "3\n"), "sample-2": ("<b> 4\n", "9\n"), "hidden": ("77 1", "78")}


def page(ws, *words):
    ws.judge("statement", *words, "--out", "s.html")
    return (ws.root / "s.html").read_text()


def test_aligned_formulas_get_rows_and_a_hidden_dialogue_stays_hidden(ws):
    text = "$$\\begin{aligned} x &= 1 \\\\ y &= 2 \\end{aligned}$$"
    tests = {"sample-1": ("41", "1"), "sample-2": ("42", "1"), "t": ("1", "1")}
    ws.problem("", tests, beside={"statement.md": text})
    ws.files("testcases/p", {"t.interaction": "<secret", "sample-1.interaction": "<shown"})
    html = page(ws, "p")
    assert (html.count("<mtr>"), "secret" in html) == (2, False)
    assert "shown" in html
    assert "\n42<" in html


def test_a_page_holds_maths_images_limits_and_samples_and_no_markup_of_the_author(ws):
    ws.problem(
        "time_limit: 3", SAMPLES, beside={"statement.md": STATEMENT, "pictures/dot.png": "x"}
    )
    html = page(ws, "p")
    wanted = [
        "Sum</h1>",
        "3 s",
        "<msub>",
        "&lt;script",
        "$5 or $6",
        "base64,eA==",
        "<td",
        "1 2",
        "The end",
        "&lt;b&gt; 4",
    ]
    places = [html.index(each, html.index("<body")) for each in wanted]
    assert places == sorted(places)
    assert not any(each in html for each in ("<script", "<img src=x", "77 1"))


@pytest.mark.parametrize(
    "address",
    ["../../testcases/p/x.png", "/etc/passwd", "https://example.com/a.png", "link.png", "no.png"],
)
def test_an_image_is_only_taken_from_the_statements_folder(ws, address):
    ws.problem(beside={"statement.md": f"![]({address})"})
    (ws.root / "problems/p/link.png").symlink_to(ws.root / "testcases/p/1.out")
    assert "image" in ws.refusal("statement", "p", "--out", "s.html")


def test_a_booklet_in_another_language_with_a_dialogue(ws):
    for name, kind in (("b", "interactive"), ("a", "multi-pass")):
        ws.judge("new", name, "--kind", kind)
        ws.write(f"problems/{name}/statement.de.md", f"# Titel {name}\n\nText")
    html = page(ws, "b", "a", "--lang", "de")
    assert (
        html.index("Aufgabe A. Titel b")
        < html.index("Aufgabe B. Titel a")
        < html.index("decode bab")
    )
    assert "statement.fr.md" in ws.refusal("statement", "a", "--lang", "fr", "--out", "s.html")


@pytest.mark.slow
def test_a_pdf(ws):
    need("chromium", "google-chrome")
    ws.copy_bundled("puyo-11559", "board-link").judge("statement", "--out", "s.pdf")
    assert (ws.root / "s.pdf").read_bytes().count(b"/Type /Page\n") >= 3


@pytest.mark.slow
def test_a_function_problem_in_three_languages(ws):
    need("javac")
    ws.judge("new", "p", "--kind", "function")
    assert list(ws.verdicts(code=0).values()) == ["AC"] * 3


def test_ranges_of_generated_tests_and_answers_for_typed_inputs(ws):
    spec = 'generate: {"r/{08..10}": "g.py {}"}'
    beside = {"g.py": "import sys; print(sys.argv[1], 1)"}
    ws.problem(spec, {"typed": ("5 6\n",)}, {"reference.py": SUM}, beside)
    assert "judge generate" in ws.refusal("run")
    (done,) = ws.json("generate", code=0)["problems"]
    assert (done["written"], done["answered"]) == (["r/08", "r/09", "r/10"], ["typed"])
    assert (ws.root / "testcases/p/typed.out").read_text() == "11\n"
    assert (ws.root / "testcases/p/generated/r/09.out").read_text() == "10\n"


@pytest.mark.parametrize(
    "names", ['"{1..99999}": g.py', '"{3..1}": g.py', '"{1..2}": g.py, 2: g.py']
)
def test_a_bad_range_is_refused(ws, names):
    assert "problem.yaml:1" in ws.problem(f"generate: {{{names}}}", beside={"g.py": ""}).refusal(
        "list"
    )


def test_a_checktestdata_validator(ws):
    ws.problem(
        "validator: v.ctd",
        solutions={"reference.py": SUM},
        beside={"v.ctd": "INT(1,9) SPACE INT(1,9) NEWLINE EOF"},
    )
    ws.judge("add-test", "p", stdin="9 9\n")
    assert "v.ctd" in ws.refusal("add-test", "p", stdin="10 1\n")

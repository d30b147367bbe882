"""Text that is not UTF-8."""

import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.workspace import text
from tests.support import need

WORDS = {"gbk": "无解", "cp1252": "não é", "shift_jis": "表示", "cp1251": "Нет"}


@pytest.mark.parametrize(("encoding", "word"), WORDS.items())
def test_a_stated_encoding_applies_to_sources_and_tests(ws, encoding, word):
    need("gcc")
    sources = {
        "a.c": f'int main() {{ __builtin_puts("{word}"); }}',
        "b.py": f"print('{word}')",
        "c.py": "print(input())",
    }
    saved = {name: source.encode(encoding) for name, source in sources.items()}
    ws.problem(
        tests={"1": (word.encode(encoding), word), "2": (word, word.encode(encoding))},
        solutions=saved,
    )
    assert set(ws.verdicts("--encoding", encoding).values()) == {"AC"}
    ws.write("judge.yaml", f"encoding: {encoding}")
    assert set(ws.verdicts().values()) == {"AC"}


def test_a_large_file_that_is_ascii_until_its_end(ws):
    content = "a\n" * 200_000 + "é\n"
    ws.problem(tests={"1": (content.encode("cp1252"), content)})
    assert ws.submit("print(open(0).read())", "--encoding", "cp1252")["verdict"] == "AC"


def test_a_failure_names_the_file_the_guess_and_the_option(ws):
    ws.problem(tests={"1": ("", "Нет")})
    message = ws.submit("print('Нет')".encode("cp1251"))["message"]
    assert "sol.py is not UTF-8, and was read as latin_1" in message and "--encoding" in message
    ws.problem(tests={"1": ("", "Нет".encode("cp1251"))})
    assert "1.out is not UTF-8" in ws.test("print('Нет')")["message"]


def test_c_and_its_tests_may_share_an_unstated_encoding(ws):
    need("gcc")
    ws.problem(tests={"1": ("", "é".encode("cp1252"))})
    result = ws.submit("int main() { __builtin_putchar('é'); }".encode("cp1252"), name="a.c")
    assert (result["verdict"], result["message"]) == ("AC", "")


@given(
    st.one_of(
        st.tuples(
            st.just("cp949"),
            st.lists(
                st.sampled_from(["합", "안녕", "정답", "불가능", "예", "아니오", "똠"]), min_size=1
            ),
        ),
        st.tuples(
            st.just("latin-1"),
            st.lists(st.sampled_from(["é", "café", "à", "até", "sí"]), min_size=1),
        ),
    ),
    st.integers(0, 400),
)
def test_korean_and_western_sources_are_guessed_right(case, lines):
    encoding, words = case
    source = "a = int(input())\n" * lines + f"print('{' '.join(words)}')\n" + "pass\n" * lines
    data = source.encode(encoding)
    assert text.is_utf8([data]) or data.decode(text.guess_encoding(data)) == source


def test_a_wrong_or_unknown_encoding_is_refused(ws):
    ws.problem(tests={"1": (b"\xff\n", "")}, solutions={"a.py": ""})
    assert "Name an encoding" in ws.refusal("run", "--encoding", "klingon")
    assert "1.in: is neither UTF-8 nor gbk" in ws.refusal("run", "--encoding", "gbk")


def test_names_in_an_archive_follow_the_option(ws):
    with zipfile.ZipFile(ws.problem().root / "class.zip", "w") as archive:
        archive.writestr("XXXX/p.py", "print(3)")
    ws.write(
        "class.zip", (ws.root / "class.zip").read_bytes().replace(b"XXXX", "Иван".encode("cp866"))
    )
    report = ws.json("grade", "class.zip", "--out", "out", "--encoding", "cp866")
    assert report["results"][0]["student"] == "Иван"

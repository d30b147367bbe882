"""The rules by which a program's files are gathered, named and started."""

import json
import zlib

import pytest

from judge.languages.cache import BuildCache
from judge.languages.named_files import Scope
from judge.languages.settings import load_settings
from judge.languages.sources import CompileError, gather
from tests.support import SUM


def gathered(path, language, supplied=None):
    settings = load_settings(None)
    return gather(path, settings.languages.named(language), settings, Scope(), supplied)


@pytest.mark.parametrize(
    ("language", "files", "main"),
    [
        ("python", {"main.py": "", "__main__.py": "", "prog.py": ""}, "__main__.py"),
        ("python", {"a/main.py": "", "main.py": "", "prog.py": ""}, "main.py"),
        ("python", {"a.py": "import prog", "prog.py": ""}, "prog.py"),
        ("python", {"adder.py": "", "solve.py": "import adder"}, "solve.py"),
        ("pypy", {"only.PY": "", "notes.txt": ""}, "only.PY"),
        ("cpp", {"a/x.cpp": "", "y.cpp": ""}, "y.cpp"),
        ("go", {"x.go": "", "y.go": ""}, "x.go"),
    ],
)
def test_the_file_of_a_folder_that_starts(ws, language, files, main):
    assert gathered(ws.files("prog", files), language).main == main


def test_a_folder_with_two_possible_starts_is_refused(ws):
    with pytest.raises(CompileError, match=r"name it main\.py"):
        gathered(ws.files("prog", {"x.py": "", "y.py": ""}), "python")


@pytest.mark.parametrize(
    ("language", "name", "code", "fixed"),
    [
        ("python", "random.py", "", "main.py"),
        ("cpp", "a.cc", "", "main.cc"),
        ("cpp", "a.txt", "", "main.cpp"),
        ("cpp", "a.cpp", '#include "main.cpp"', "_main.cpp"),
        ("java", "a.java", "public class Sum {}", "Sum.java"),
        ("java", "a.java", "class Sum {}", "Main.java"),
    ],
)
def test_the_fixed_name_of_a_single_file(ws, language, name, code, fixed):
    assert gathered(ws.write(name, code), language).main == fixed


@pytest.mark.parametrize(
    ("folders", "chosen"),
    [(["cpp", "c", "default"], "cpp"), (["c", "default"], "c"), (["java", "default"], "default")],
)
def test_supplied_files_are_the_languages_then_the_familys_then_the_default(ws, folders, chosen):
    supplied = ws.files("given", {f"{folder}/{folder}.h": "" for folder in folders})
    assert gathered(ws.write("a.cpp"), "cpp", supplied).supplied == {f"{chosen}.h"}


@pytest.mark.parametrize(
    ("beside", "warning"),
    [
        ({"given": ""}, "supplied does nothing, because given is a file"),
        ({"given/cpp/grader.cpp": ""}, "given/ has neither python/ nor default/"),
        ({"given/grader.py": ""}, "given/ has neither python/ nor default/"),
    ],
)
def test_supplied_files_that_reach_no_solution_are_named(ws, beside, warning):
    ws.problem("supplied: given", solutions={"a.py": SUM}, beside=beside)
    assert warning in ws.judge("run", "p").stderr


def test_a_users_pattern_decides_a_verdict(ws):
    ws.problem().write("judge.yaml", r"languages: {python: {out_of_memory: '^\u00e9 {s}'}}")
    source = "import sys; sys.exit('first\\né {s}')"
    assert ws.submit(source)["verdict"] == "MLE"


def test_a_users_pattern_that_backtracks_is_stopped(ws):
    ws.problem().write("judge.yaml", "languages: {python: {out_of_memory: '^(a|aa)+$'}}")
    ws.write("a.py", "import sys; sys.exit('a' * 200 + '!')")
    assert "in judge.yaml backtracks too much" in ws.judge("submit", "p", "a.py", code=2).stderr


@pytest.mark.parametrize("manifest", ["[" * 100_000, "[]", "{", json.dumps({"files": {}})], ids=len)
def test_a_manifest_of_the_wrong_shape_is_a_damaged_entry(tmp_path, manifest):
    entry = tmp_path / "builds/key"
    (entry / "files").mkdir(parents=True)
    (entry / "manifest").write_bytes(zlib.compress(manifest.encode()))
    assert BuildCache(tmp_path).get("key") is None
    assert not entry.exists()

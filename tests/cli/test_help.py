"""`judge --help`, `judge help COMMAND`, and the alias `test`."""

import re

import pytest

from judge.cli.commands import COMMANDS, command_module
from tests.support import JUDGE, SUM


def test_the_help_lists_each_command_once_under_a_kind_of_user(ws):
    shown = ws.judge("help").stdout
    assert sorted(re.findall(r"(?m)^  ([a-z][a-z-]+) ", shown)) == sorted(COMMANDS)
    assert "for contestants:\n  submit " in shown and "for teachers and coaches:\n  serve " in shown
    ws.command = JUDGE
    assert ws.judge("--help").stdout == shown


def test_help_with_a_command_is_that_commands_help(ws):
    ws.command = JUDGE
    shown = ws.judge("submit", "--help").stdout
    assert "--keep" in shown and "examples:\n  judge submit a.cpp\n" in shown
    assert ws.judge("help", "submit").stdout == ws.judge("help", "test").stdout == shown


def test_help_refuses_what_is_no_command(ws):
    assert "Did you mean 'stress'?" in ws.refusal("help", "stres")
    assert "one command" in ws.refusal("help", "run", "list")


def test_the_alias_beside_a_folder_named_test(ws):
    ws.files(".", {"a.py": SUM, "test/1.in": "1 2", "test/1.out": "3"})
    for words in (["test", "a.py"], ["test", "test", "a.py"], ["--all", "test", "a.py"]):
        assert "AC (accepted), 1/1 passed" in ws.judge(*words).stdout


def test_the_alias_beside_a_file_named_test(ws):
    ws.files(".", {"a.py": SUM, "a-1.in": "1 2", "a-1.out": "3", "test": "print(0)"})
    ws.files(".", {"test-1.in": "1 2", "test-1.out": "3"})
    assert ws.json("test", "a.py", code=0)["results"][0]["solution"] == "a.py"
    assert "WA (wrong answer)" in ws.judge("./test", "--language", "python", code=1).stdout


def test_options_before_the_alias_are_refused(ws):
    assert "--all comes before the command" in ws.refusal("--all", "test", "a.py")


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_the_alias_is_completed_wherever_submit_is(ws, shell):
    script = ws.judge("completion", shell).stdout
    purpose = COMMANDS["submit"]
    marker = "_shtab_judge_test_option_strings=" if shell == "bash" else rf"\btest\b.*{purpose}"
    assert re.search(marker, script)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_shows_examples_with_options_that_it_has(ws, command):
    options, examples = ws.judge("help", command).stdout.split("\nexamples:\n")
    assert command_module(command).EXAMPLES
    for command_line, effect in command_module(command).EXAMPLES:
        assert f"judge {command}" in command_line
        assert f"  {command_line}\n      {effect}\n" in examples
        for option in re.findall(r" (--[a-z-]+)", command_line):
            assert re.search(rf" {option}\s", options)

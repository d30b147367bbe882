"""`--watch` over several problems."""

import contextlib
import signal

from tests.support import SUM, wait_until


@contextlib.contextmanager
def watching(ws, log):
    """Runs `run --watch`, and yields a function that waits for a round and returns its output."""

    def after_round(number):
        wait_until(lambda: log.read_text().count("watching") >= number)
        return log.read_text().split("watching")[number - 1]

    with log.open("w") as file, ws.start("run", "--watch", stdout=file) as judge:
        try:
            yield after_round
        finally:
            judge.send_signal(signal.SIGTERM)
            judge.wait(20)


def save(ws, name, text):
    """Replaces a file in one step, so that the save sets off one round."""
    ws.write("draft", text).rename(ws.root / name)


def test_a_problem_is_watched_from_the_first_round_that_judges_it(ws, tmp_path):
    ws.problem(solutions={"a.py": SUM})
    with watching(ws, tmp_path / "log") as after_round:
        after_round(1)
        ws.problem(name="q", solutions={"b.py": SUM})
        save(ws, "solutions/p/a.py", "print(3)")
        assert "b.py" in after_round(2)
        save(ws, "solutions/q/b.py", "print(4)")
        assert "WA" in after_round(3)


def test_a_failed_test_is_not_confused_with_its_namesake_in_another_problem(ws, tmp_path):
    ws.problem(tests={"1": ("1 2", "3"), "2": ("2 2", "4")}, solutions={"a.py": "print(0)"})
    ws.problem(name="q", solutions={"a.py": SUM})
    with watching(ws, tmp_path / "log") as after_round:
        after_round(1)
        save(ws, "solutions/p/a.py", "print(4)")
        output = after_round(2)
    assert "failed before, now AC: 1" not in output
    assert "failed before, now AC: 2" in output

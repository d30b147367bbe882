import sys
import threading
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait

import pytest

import judge
from judge import Source, make_problem
from tests.support import SUM, SUM_CPP, need, processes_with, wait_until

PAIRS = [("1 2\n", "3\n"), ("5 6\n", "11\n")]
RIGHT, THREE = Source(SUM, "python"), Source("print(3)", "Python")
# A process that other processes can find by a word.
FOREVER = "import os; os.execv('/bin/sh', ['sh', '-c', 'while :; do :; done', '{}'])"
SAME = "import sys; exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())"


@pytest.fixture(scope="module")
def session():
    with judge.Session(jobs=2) as session:
        yield session


def verdicts(result):
    return [test.verdict for test in result.tests]


def test_problems_and_sources_from_strings(session):
    problem = make_problem([("1 2\r\n", b"3.0000001"), *PAIRS[1:]], time_limit=1, tolerance=1e-6)
    assert session.judge(problem, RIGHT).ok
    result = session.judge(problem, THREE)
    assert (verdicts(result), result.time_limit_s, result.ok) == (["AC", "WA"], 1, False)
    assert verdicts(session.judge(make_problem(PAIRS[::-1]), THREE, fail_fast=True)) == [
        "WA",
        "SKIP",
    ]


def test_a_compiled_source_and_its_errors(session):
    need("g++")
    assert session.judge(make_problem(PAIRS), Source(SUM_CPP, "cpp")).verdict == "AC"
    assert "oops" in session.judge(make_problem(PAIRS), Source("oops", "cpp")).message


def test_the_keys_of_the_spec(session):
    problem = make_problem(
        {"small/1": PAIRS[0], "large/1": PAIRS[1]},
        checker={"program": Source(SAME, "python"), "protocol": "testlib"},
        language_limits={"python": {"time": "2x"}},
        subtasks=[
            {"name": n, "points": p, "tests": f"{n}/*"} for n, p in (("small", 30), ("large", 70))
        ],
    )
    result = session.judge(problem, THREE)
    assert (result.score, result.time_limit_s) == (30, 4)


def test_an_interactor_from_a_string(session):
    talker = Source("print(1, 2); exit(input() != '3')", "python")
    assert session.judge(make_problem([("", None)], interactor=talker), RIGHT).verdict == "AC"


@pytest.mark.parametrize(
    ("tests", "spec", "words"),
    [
        (PAIRS, {"timelimit": 1}, "Did you mean 'time_limit'"),
        (PAIRS, {"time_limit": -1}, "time_limit: cannot read"),
        (PAIRS, {"generate": {"a": "g.py"}}, "needs a workspace"),
        (
            PAIRS,
            {"subtasks": [{"name": "big", "points": 1, "tests": "big/*"}]},
            "'big' has no tests",
        ),
        ([], {}, "no tests"),
        (["ab"], {}, "test 1 is not a pair"),
        ([("1", None)], {}, "test 1 is not a pair"),
        ([("1", 2)], {}, "test 1 is not a pair"),
    ],
)
def test_a_bad_problem_is_refused(tests, spec, words):
    with pytest.raises(judge.UsageError, match=words):
        make_problem(tests, **spec)


def test_output_and_stderr_are_kept_up_to_a_size(session):
    source = Source("import sys; print('o' * 9999); sys.stderr.write('e' * 9999)", "python")
    test = session.judge(make_problem(PAIRS), source).tests[0]
    assert (test.output, test.stderr.count("ee")) == ("o" * 4096, 1000)


def test_events_name_their_job(session):
    events = []
    futures = [
        session.submit(make_problem(PAIRS), s, on_event=events.append) for s in (RIGHT, THREE)
    ]
    assert all(isinstance(each, Future) for each in wait(futures).done)
    seen = [sorted(e.result.verdict for e in events if e.job == each.job) for each in futures]
    assert seen == [["AC", "AC"], ["AC", "WA"]]


@pytest.mark.parametrize("spec", [{}, {"interactor": Source("input()", "python")}])
def test_cancelling_a_running_job_harms_no_other(session, tmp_path, spec):
    words = [f"{tmp_path}-{number}" for number in range(3)]
    problem = make_problem(PAIRS[:1], time_limit=100, **spec)
    first, second, queued = (
        session.submit(problem, Source(FOREVER.format(w), "python")) for w in words
    )
    wait_until(lambda: all(map(processes_with, words[:2])))
    assert first.running() and not queued.running()
    assert session.cancel(queued) and session.cancel(first)
    wait_until(lambda: not processes_with(words[0]))
    assert session.judge(make_problem(PAIRS), RIGHT).ok
    assert processes_with(words[1]) and not second.done() and not processes_with(words[2])
    assert second.cancel() and not wait([first, second, queued], timeout=60).not_done
    with pytest.raises(CancelledError):
        first.result()


def test_a_finished_job_keeps_its_result_or_its_error(session):
    done, failed = (session.submit(make_problem(PAIRS), each) for each in (RIGHT, "missing.py"))
    assert done.result().ok and not session.cancel(done) and done.result().ok
    assert isinstance(failed.exception(), judge.UsageError)


def test_many_threads_each_get_their_own_result(session):
    def output(number):
        return (
            session.judge(make_problem(PAIRS), Source(f"print({number})", "python")).tests[1].output
        )

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(output, range(40))) == [f"{number}\n" for number in range(40)]


def test_a_callback_may_judge_on_the_only_worker():
    results, problem, go = [], make_problem(PAIRS), threading.Event()
    with judge.Session(jobs=1) as session:
        future = session.submit(problem, RIGHT, on_event=lambda _: go.wait())
        future.add_done_callback(lambda _: results.append(session.judge(problem, THREE).verdict))
        go.set()
        assert wait_until(lambda: results) == ["WA"]


def test_an_edited_checker_is_seen_at_once(session, ws):
    ws.problem("checker: c.py", beside={"c.py": "print('ok')"})
    problem = judge.load_problem("p", ws.root)
    assert session.judge(problem, RIGHT).verdict == "AC"
    ws.write("problems/p/c.py", "exit(1)")
    assert session.judge(problem, RIGHT).verdict == "WA"


def test_a_workspace_lends_its_settings(ws):
    ws.write("judge.yaml", "languages: {mine: {like: python}}")
    with judge.Session(workspace=ws.root) as session:
        assert session.judge(make_problem(PAIRS), Source(SUM, "mine")).language == "mine"


def test_leaving_waits_for_jobs_but_an_error_cancels_them(tmp_path):
    with judge.Session(jobs=1) as session:
        futures = [session.submit(make_problem(PAIRS), RIGHT) for _ in range(3)]
    assert [each.result(timeout=0).verdict for each in futures] == ["AC"] * 3
    with pytest.raises(judge.UsageError, match="closed"):
        session.judge(make_problem(PAIRS), RIGHT)

    endless = Source(FOREVER.format(tmp_path), "python")
    with pytest.raises(KeyError), judge.Session(jobs=1) as session:
        futures = [session.submit(make_problem(PAIRS, time_limit=100), endless) for _ in range(2)]
        wait_until(lambda: processes_with(f"{tmp_path}\0"))
        raise KeyError
    assert all(each.cancelled() for each in futures) and not processes_with(f"{tmp_path}\0")


def test_closing_waits_for_another_threads_job():
    started = threading.Event()
    slow = Source(f"import time; time.sleep(0.1); {SUM}", "python")
    with ThreadPoolExecutor(1) as pool:
        with judge.Session(jobs=1) as session:
            future = pool.submit(
                session.judge, make_problem(PAIRS), slow, on_event=lambda _: started.set()
            )
            started.wait()
        assert future.result().ok


def test_a_thread_that_outlives_the_main_one_can_judge(ws):
    script = f"""
import judge, threading
def late():
    threading.main_thread().join()
    print(judge.judge_solution(judge.make_problem({PAIRS}), judge.{RIGHT}).verdict)
judge.Session
threading.Thread(target=late).start()
"""
    ws.command = [sys.executable, "-c", script]
    assert ws.judge().stdout == "AC\n"


def test_a_forgotten_session_ends_and_a_forked_one_works(ws):
    script = f"""
import gc, os, judge
job = judge.make_problem({PAIRS}), judge.{RIGHT}
def descriptors():
    judge.Session(1).judge(*job)
    gc.collect()
    return len(os.listdir("/dev/fd"))
print(min(descriptors() for _ in range(3)) - min(descriptors() for _ in range(3)), flush=True)
with judge.Session(1) as session:
    session.judge(*job)
    if os.fork():
        os.wait()
    print(session.judge(*job).verdict)
"""
    ws.command = [sys.executable, "-c", script]
    growth, *verdicts = ws.judge().stdout.split()
    assert abs(int(growth)) < 3 and verdicts == ["AC", "AC"]


@pytest.mark.parametrize(
    "solution", ["", "print(1)\nprint(2)", Source(b"", "python"), Source("", "cobol")]
)
def test_a_solution_that_is_none_is_refused(session, solution):
    with pytest.raises(judge.UsageError):
        session.judge(make_problem(PAIRS), solution)

"""Awkward programs, run warm and in a new interpreter. Nothing that they print may differ."""

import io
import re
import signal

import pytest

from judge import Session
from judge.model.events import ignore
from tests.exchange.tools import BAPCTOOLS
from tests.support import need, python_command

NOISY = "import os\nclass Noisy:\n    def __del__(self, write=os.write): write(1, b'gone')\n"
PROGRAMS = {
    "main": "import sys, __main__; print(__name__, sorted(globals()), __main__.__dict__ is globals())",
    "attributes": "print(__spec__, __package__, __doc__, type(__loader__), type(__builtins__), __file__)",
    "argv": "import sys; print(sys.argv, getattr(sys, 'orig_argv', 0), sys.path, sys.flags)",
    "modules": "import sys; print(sorted(sys.modules), sys.meta_path[-1], len(sys.path_hooks))",
    "launcher": "import judge_launcher",
    "environment": "import os; print(sorted(os.environ.items())); os.system('env | sort')",
    "descriptors": "import os; print(os.listdir('/proc/self/fd'), os.listdir())",
    "frames": "import sys, traceback; print(sys._getframe().f_back, sys.exc_info()); traceback.print_stack()",
    "depth": "def f(n):\n    try: return f(n + 1)\n    except RecursionError: return n\nprint(f(0))",
    "deep": "import sys; sys.setrecursionlimit(10**6)\ndef f(n): return n and list(map(f, [n - 1]))[0]\nprint(f(400))",
    "limits": "import resource as r; print([r.getrlimit(n) for n in range(10)])",
    "signals": "import signal as s; print([s.getsignal(n) for n in (2, 13, 17, 25)], s.pthread_sigmask(0, []))",
    "hash": "print(hash('a'), {'a', 'b', 'c', 'd'})",
    "input": "print(input('? '), input()); input()",
    "streams": "import sys\nfor s in sys.stdin, sys.stdout, sys.stderr: print(s, s.seekable(), s.line_buffering, s.errors, s.isatty())",
    "buffer": "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read()); print('x')",
    "seek": "import sys; sys.stdin.read(); print(sys.stdin.tell()); sys.stdin.seek(0); print(list(sys.stdin))",
    "fstat": "import os; os.write(1, os.read(0, os.fstat(0).st_size))",
    "mmap": "import mmap; print(mmap.mmap(0, 0, access=mmap.ACCESS_READ).read())",
    "open0": "print(open(0).read(), open('/dev/stdin').read())",
    "fileinput": "import fileinput; print(list(fileinput.input()))",
    "unclosed": "out = open(1, 'w', closefd=False); out.write('late'); print('early')",
    "unclosed-in-cycle": "out = open('/dev/stdout', 'w'); out.write('x')\ndef f(): out",
    "unclosed-on-module": "import os; os.kept = open(os.dup(1), 'w'); os.kept.write('x')",
    "rewrapped": "import io, sys; sys.stdout = io.TextIOWrapper(sys.stdout.detach()); print('x')",
    "custom-stdout": "import os, sys\nclass W:\n    def write(s, t): pass\n    def flush(s): os.write(1, b'flushed')\nsys.stdout = W()",
    "closed": "import sys; print('x'); sys.stdout.close()",
    "closed-descriptor": "import os; print('x'); os.close(1)",
    "no-stdout": "import sys; print('x'); del sys.stdout",
    "c-stdio": "import ctypes; ctypes.CDLL(None).printf(b'from C')",
    "exit-3": "print('x'); exit(3)",
    "exit-text": "raise SystemExit('why')",
    "exit-cleared": "import sys; leave = sys.exit; print('x'); (globals().clear, leave)[0](); 1/0",
    "exit-scrubbed": "import os, sys\nfor name in [n for n in globals() if n != 'sys']: del globals()[name]\nsys.exit(5)",
    "hard-exit": "import os; print('lost'); os._exit(4)",
    "traceback": "def f(): raise ValueError('x')\ntry: f()\nexcept ValueError as e: raise KeyError(1) from e",
    "excepthook": "import sys; sys.excepthook = lambda *a: print('hook'); 1/0",
    "interrupt": "raise KeyboardInterrupt",
    "atexit": "import atexit; atexit.register(print, 1); atexit.register(lambda: 1/0); atexit.register(print, 2)",
    "atexit-cleared": NOISY + "import atexit; atexit._clear(); x = Noisy()",
    "atexit-early": "import atexit; atexit._run_exitfuncs(); print('after'); exit(5)",
    "thread": "import threading, time; threading.Thread(target=lambda: (time.sleep(0.05), print(threading.main_thread().name))).start()",
    "daemon": "import threading, time; threading.Thread(target=time.sleep, args=[99], daemon=True).start()",
    "destructor": NOISY + "x = Noisy()",
    "destructor-in-cycle": NOISY + "x = Noisy(); x.me = x; del x",
    "destructor-on-builtins": NOISY + "import builtins; builtins.x = Noisy()",
    "destructor-frozen": NOISY + "import gc; x = Noisy(); gc.freeze()",
    "generator": "def g():\n    try: yield\n    finally: print('closed')\nx = g(); next(x)",
    "finalize": "import weakref\nclass A: pass\na = A(); weakref.finalize(a, print, 'x')",
    "callback": "import os, weakref\nclass A: pass\ndef _destroy(_, w=os.write): w(1, b'x')\na = A(); os.r = weakref.ref(a, _destroy)",
    "fork": "import os; print('twice'); pid = os.fork(); pid and os.wait()",
    "pickle": "import pickle\nclass A: pass\nprint(type(pickle.loads(pickle.dumps(A()))))",
    "warning": "import warnings; warnings.warn('x'); print(1 is 1)",
    "carry-over": "import builtins, os; print(hasattr(builtins, 'x'), os.getenv('X')); builtins.x = os.environ['X'] = '1'",
}


@pytest.fixture(scope="module", params=["", pytest.param("compiler", marks=pytest.mark.slow)])
def engine(request):
    """One for each executor."""
    with Session() as session:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("JUDGE_WITHHOLD", request.param)
            engine = session.engine(ignore)
        with engine:
            yield engine


@pytest.fixture(scope="module")
def run(engine):
    def run(source, warm):
        command = python_command(engine, source, ["an argument"][: "argv" in source], warm)
        outcome = engine.sandbox.run(command._replace(stdin=io.BytesIO("1 2\n한\n".encode())))
        assert outcome.warm == warm
        said = re.sub(rb"0x[0-9a-f]+", b"", outcome.stdout.read() + b"|" + outcome.stderr)
        return outcome.exit_code, said.decode()

    return run


@pytest.mark.parametrize("name", PROGRAMS)
def test_warm_is_like_cold(run, name):
    cold = run(PROGRAMS[name], warm=False)
    assert [run(PROGRAMS[name], warm=True) for _ in range(2)] == [cold, cold]


def test_a_judge_in_the_background_does_not_pass_on_that_it_ignores_interrupts(ws):
    source = "import signal as s; print(s.getsignal(s.SIGINT) is s.default_int_handler)"
    ws.problem(tests=dict.fromkeys("123", ("", "True")), solutions={"a.py": source})

    def ignore_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_IGN)

    with ws.start("run", "-j1", preexec_fn=ignore_interrupts) as judge:
        printed = judge.stdout.read()
        assert judge.wait() == 0, printed


def test_random_numbers_differ_between_runs(run):
    assert len({run("import random; print(random.random())", warm=True) for _ in range(3)}) == 3


def test_a_python_that_cannot_be_warm_runs_cold_and_confined(ws):
    ws.write("judge.yaml", "languages: {python: {flags: -I}}")
    target = ws.root / "escaped"
    source = f"print(3)\ntry: open('{target}', 'w')\nexcept OSError: pass"
    assert ws.problem().test(source)["verdict"] == "AC"
    assert not target.exists()


def test_random_numbers_differ_when_the_module_is_preloaded(ws, either_executor):
    ws.write("judge.yaml", "languages: {python: {env: {JUDGE_PRELOAD: random}}}")
    ws.problem(tests=dict.fromkeys("1234", ("", "")))
    tests = ws.submit("import random; print(random.random())", "-j1")["tests"]
    assert len({test["message"] for test in tests}) == 4


@pytest.mark.slow
@pytest.mark.parametrize("preloaded", ["", "random threading"])
def test_warm_starts_work_in_python_3_13(ws, either_executor, preloaded):
    python = need(str(BAPCTOOLS.with_name("python")))
    settings = f"{{program: {python}, env: {{JUDGE_PRELOAD: '{preloaded}'}}}}"
    ws.write("judge.yaml", f"languages: {{python: {settings}}}")
    ws.problem(tests=dict.fromkeys("123", ("", "13 True")))
    source = "import gc, sys; print(sys.version_info.minor, gc.get_freeze_count() > 0)"
    assert ws.submit(source, "-j1")["verdict"] == "AC"

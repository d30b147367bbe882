"""The executor in C: how it is built and loaded, and the slower path that stands in for it."""

import os
import subprocess

import pytest

from judge import native
from judge.checking import native_tokens
from tests.support import JUDGE, ROOT, SUM, need

EXECUTOR = ROOT / "judge/sandbox/launcher/executor.c"
WARNINGS = ["-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror"]


@pytest.fixture
def own_cache(ws, tmp_path):
    need("cc", "gcc")
    ws.command = JUDGE
    ws.env["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    ws.problem(solutions={"a.py": SUM})
    return tmp_path / "cache/judge"


def executor_in_use(ws):
    """Which executor's library is mapped in a warm run, and so has started it."""
    maps = ws.test(
        "import sys; print('executor-' in open('/proc/self/maps').read(), file=sys.stderr)"
    )
    return "c" if maps["stderr"] == "True" else "python"


@pytest.mark.parametrize("source", [EXECUTOR, native_tokens.SOURCE], ids=lambda path: path.name)
def test_the_c_code_compiles_without_warnings(source, tmp_path):
    command = [need("cc", "gcc"), *native.FLAGS, *WARNINGS, source, "-o", tmp_path / "lib.so"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_damaged_executor_is_built_again(ws, own_cache):
    assert executor_in_use(ws) == "c"
    (library,) = own_cache.glob("executor-*.so")
    library.write_bytes(library.read_bytes()[:5000])
    assert executor_in_use(ws) == "c"


def test_a_broken_compiler_leaves_the_slower_path(ws, own_cache):
    ws.write("bin/cc", "#!/bin/sh\nexit 1\n").chmod(0o755)
    ws.env["PATH"] = f"{ws.root}/bin:{os.environ['PATH']}"
    assert executor_in_use(ws) == "python"
    assert ws.verdicts() == {"a.py": "AC"}


@pytest.mark.slow
def test_a_cache_on_a_noexec_mount_leaves_the_slower_path(ws, own_cache):
    own_cache.mkdir(parents=True)
    script = f'mount -t tmpfs -o noexec tmpfs {own_cache} && exec "$@"'
    ws.command = [need("unshare"), "-m" if os.geteuid() == 0 else "-rm", "sh", "-c", script, "sh"]
    ws.command += JUDGE
    assert executor_in_use(ws) == "python"
    assert ws.verdicts() == {"a.py": "AC"}


def test_a_solution_cannot_change_the_executor(scene):
    need("cc", "gcc")
    find = "path = [line.split()[-1] for line in open('/proc/self/maps') if 'executor-' in line][0]"
    attempts = {
        "find": find,
        "write": "open(path, 'r+b')",
        "truncate": "os.truncate(path, 0)",
        "remove": "os.unlink(path)",
        "replace": "open('new', 'w'); os.rename('new', path)",
        "link": "os.link(path, 'mine'); open('mine', 'r+b')",
    }
    assert scene.succeeded(attempts) == {"find"}


@pytest.mark.slow
@pytest.mark.parametrize(("withheld", "executor"), [("", "c"), ("compiler", "python")])
def test_doctor_says_which_executor_is_in_use(ws, withheld, executor):
    ws.env["JUDGE_WITHHOLD"] = withheld
    assert ws.json("doctor")["executor"] == executor == executor_in_use(ws.problem())


def test_a_program_that_cannot_be_started_is_the_judges_fault(ws, either_executor):
    ws.write("judge.yaml", "languages: {x: {extensions: [.x], program: sh, run: '{build}/{main}'}}")
    result = ws.problem().submit("not a program", name="a.x")
    assert result["verdict"] == "JE" and "could not start" in result["message"]


def test_exit_code_127_is_the_solutions_own(ws, either_executor):
    assert ws.problem().test("import os; os._exit(127)")["message"] == "exited with code 127"


# A launcher in the test's own hands, since AddressSanitizer must be loaded before Python is.
UNDER_SANITIZER = """
import _socket, ctypes, marshal, os, struct, sys
from judge.checking import native_tokens
from judge.model.checking import Tolerance
from judge.sandbox.launcher import executor, wire
from judge.sandbox.posix.calls import Calls

native_tokens.library = lambda: ctypes.CDLL(sys.argv[2])
for size in range(1, 40):
    texts = [b" 1.25 " + b"9" * 30 + b".5 abc\\n-.5", b"1.2500001\\n" + b"9" * 30 + b" abc -0.5 "]
    chunks = [[text[at : at + size] for at in range(0, len(text), size)] for text in texts]
    assert native_tokens.surely_match(*chunks, Tolerance(1e-6, 1e-6), same_spacing=False)

judge, launcher = _socket.socketpair()
errors, errors_write_end = os.pipe()
output, stdout = os.pipe()
server = executor.Executor(launcher, errors_write_end, sys.argv[1])

def serve(is_warm, *argv):
    calls = Calls()
    calls.add("dup2", calls.slot(wire.STDOUT), 1)
    if not is_warm:
        calls.add("execve", calls.string(argv[0]), calls.strings(argv), calls.strings([]))
    server.use(executor.LoadedCalls({**calls.as_data(), "warm": is_warm}, {}))
    wire.send_run(judge, [0, stdout, 2, 0])
    judge.sendall(wire.encode(wire.STOP))
    event = server.next_event()
    if event == executor.IN_CHILD:
        os.write(1, b"warm")
        os._exit(0)
    if event == executor.MESSAGE:  # the run was short, and the executor has reported it
        status = struct.unpack(wire.REPORT, judge.recv(100))[0]
    else:
        status = server.state.status if server.state.has_ended else os.wait()[1]
        assert server.next_event() == executor.MESSAGE
    assert marshal.loads(launcher.recv(server.state.message_size)) == wire.STOP
    return os.waitstatus_to_exitcode(status)

codes = [serve(False, "/bin/echo", "cold"), serve(False, "/bin/sleep", "0.1"), serve(True)]
codes.append(serve(False, "/no/such/program"))
judge.close()
print(codes, os.read(output, 99), os.read(errors, 4)[0], server.next_event() == executor.HUNG_UP)
"""


@pytest.mark.slow
def test_the_c_code_runs_under_the_sanitizers(tmp_path):
    compiler = need("gcc")
    libraries = [tmp_path / "executor.so", tmp_path / "tokens.so"]
    for source, library in zip((EXECUTOR, native_tokens.SOURCE), libraries, strict=True):
        flags = [*native.FLAGS, "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
        subprocess.run([compiler, *flags, source, "-o", library], check=True)
    runtime = subprocess.check_output([compiler, "-print-file-name=libasan.so"], text=True).strip()
    env = {"LD_PRELOAD": runtime, "ASAN_OPTIONS": "detect_leaks=0", "PYTHONMALLOC": "malloc"}
    command = [JUDGE[0], "-c", UNDER_SANITIZER, *libraries]
    done = subprocess.run(
        command, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert done.stdout == "[0, 0, 0, 127] b'cold\\nwarm' 2 True\n", done.stderr

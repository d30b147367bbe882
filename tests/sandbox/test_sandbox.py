"""Each test aims only at files, listeners and processes of its own, and every hog is bounded."""

import os
import signal
import socket
import sys
from pathlib import Path

import pytest

from tests.support import JUDGE, SUM, need, started

pytestmark = pytest.mark.usefixtures("either_executor")


@pytest.fixture(params=["", "landlock=2"], ids=["this kernel", "an older Landlock"])
def any_kernel(request, scene):
    scene.env["JUDGE_WITHHOLD"] = request.param


@pytest.mark.parametrize("include", ["", "include: [..]"], ids=["plain", "below an include"])
def test_reading(scene, include):
    scene.write("judge.yaml", include)
    paths = {
        "answer": scene.root / "testcases/p/1.out",
        "solution": scene.write("solutions/p/reference.py", SUM),
        "neighbour": scene.write("other.py", SUM),
        "home": scene.write("../home/diary", "private"),
    }
    attempts = {name: f"open('{path}').read()" for name, path in paths.items()}
    attempts["listing"] = f"os.listdir('{scene.root}/testcases/p')"
    attempts["processes"] = "open(f'/proc/{os.getppid()}/cmdline').read()"
    assert scene.succeeded(attempts) == set()
    assert scene.succeeded(attempts, "--no-sandbox") == set(attempts)


def test_neither_the_environment_nor_a_workspace_path_shows(scene):
    source = """
        import os, sys
        links = [os.readlink(f"/proc/self/{name}") for name in ("fd/0", "fd/1", "cwd", "exe")]
        texts = [open(f"/proc/self/{name}").read() for name in ("environ", "cmdline")]
        print(3, file=sys.stdout)
        print(links, texts, sys.path, dict(os.environ), file=sys.stderr)"""
    said = scene.test(source)["stderr"]
    assert "memfd" in said and "hunter2" not in said and str(scene.root) not in said


def test_the_compiler_is_confined(scene):
    need("gcc")
    source = (
        f'int main() {{ __builtin_printf("%d",\n#include "{scene.root}/testcases/p/1.out"\n); }}'
    )
    assert scene.submit(source, "--no-sandbox", name="a.c")["verdict"] == "AC"
    result = scene.submit(source, name="a.c")
    assert result["verdict"] == "CE" and "1.out: Permission denied" in result["message"]


def test_a_checker_is_confined(scene):
    target = scene.root / "written"
    scene.problem("checker: c.py", beside={"c.py": f"open('{target}', 'w')"})
    assert scene.submit(SUM)["verdict"] == "JE"
    assert not target.exists()


@pytest.mark.usefixtures("any_kernel")
def test_changing_files(scene):
    ways = {
        "write": "open(path, 'a').write('x')",
        "create": "open(path + '.new', 'x')",
        "delete": "os.unlink(path)",
        "rename": "os.rename(path, path + '.new')",
        "link": "os.link(path, 'mine'); open('mine', 'a').write('x')",
        "truncate": "os.truncate(path, 0)",
        "open-truncating": "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "chmod": "os.chmod(path, 0o600)",
        "fchmod": "os.fchmod(os.open(path, os.O_RDONLY), 0o600)",
        "utime": "os.utime(path, (1, 1))",
        "xattr": "os.setxattr(path, 'user.x', b'x')",
    }
    scene.write("judge.yaml", "include: lib")  # readable, which is the harder case
    paths = {name: scene.write(f"lib/{name}", "content") for name in ways}
    attempts = {name: f"path = '{paths[name]}'; {way}" for name, way in ways.items()}
    scene.options()

    def states():
        return {
            name: (path.exists() and path.stat().st_ctime_ns, Path(f"{path}.new").exists())
            for name, path in paths.items()
        }

    before = states()
    scene.succeeded(attempts)
    assert states() == before
    scene.succeeded(attempts, "--no-sandbox")
    assert [name for name, state in states().items() if state == before[name]] == []


def test_its_input_and_its_build_are_read_only(scene):
    attempts = {
        "input": "os.write(0, b'x')",
        "reopened": "os.write(os.open('/dev/stdin', os.O_WRONLY), b'x')",
        "shrunk": "os.ftruncate(0, 0)",
        "build": "open(__file__, 'a')",
        "beside": "open(__file__ + '.new', 'w')",
    }
    assert scene.succeeded(attempts) == set()


def test_scratch_is_new_for_each_test_however_it_was_left(scene):
    scene.problem(tests=dict.fromkeys("123", ("", "0")))
    source = """
        import os
        print(len(os.listdir()))
        for _ in range(60):
            os.mkdir("d" * 100); os.chdir("d" * 100)
        os.symlink("/", "root")"""
    assert scene.submit(source, "-j1")["verdict"] == "AC"
    assert os.listdir(scene.env["TMPDIR"]) == []


@pytest.mark.slow
@pytest.mark.parametrize("opener", ["open(str(n), 'wb')", "tempfile.TemporaryFile()"])
def test_scratch_space_is_limited(scene, opener):
    source = f"""
        import tempfile, time
        files = [{opener} for n in range(30)]
        for file in files: file.write(bytes(10 << 20)); file.flush()
        time.sleep(99)"""
    test = scene.test(source)
    assert test["verdict"] == "OLE" and "scratch" in test["message"]


def test_sockets(scene):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagrams,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(str(scene.root / "s"))
        unix.listen()
        datagrams.bind(str(scene.root / "d"))
        attempts = {
            "tcp": f"socket.create_connection({tcp.getsockname()})",
            "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            "unix": f"socket.socket(socket.AF_UNIX).connect('{scene.root}/s')",
            "pair": f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '{scene.root}/d')",
        }
        ring = {"io_uring": "assert libc.syscall(425, 1, ctypes.create_string_buffer(120)) >= 0"}
        assert scene.succeeded(attempts | ring) == set()
        assert scene.succeeded(attempts, "--no-sandbox") == set(attempts)


@pytest.mark.usefixtures("any_kernel")
def test_other_processes(scene):
    with started(["sleep", "60"], **scene.user) as victim:
        attempts = {
            "signal": f"os.kill({victim.pid}, {int(signal.SIGCONT)})",
            "thread": f"assert libc.tgkill({victim.pid}, {victim.pid}, 0) == 0",
            "launcher": "os.kill(os.getppid(), 0)",
            "limit": f"resource.prlimit({victim.pid}, resource.RLIMIT_NOFILE, (50, 50))",
            "owner": f"fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {victim.pid})",
        }
        trace = {"trace": f"assert libc.ptrace(0x4206, {victim.pid}, 0, 0) == 0"}
        nice = {"nice": f"os.setpriority(os.PRIO_PROCESS, {victim.pid}, 19); assert 0"}
        assert scene.succeeded(attempts | trace | nice) == set()
        assert os.getpriority(os.PRIO_PROCESS, victim.pid) == os.getpriority(os.PRIO_PROCESS, 0)
        assert scene.succeeded(attempts, "--no-sandbox") == set(attempts)


def test_no_control_sequence_reaches_the_terminal(scene):
    nasty = "\x1b]0;x\x07\x9b2J\r\u202e"
    scene.problem(f"title: {nasty!a}".replace("'", '"'), {f"t{nasty}": (nasty, nasty + "!")})
    sources = {
        f"a{nasty}.py": f"import sys; print({nasty!a}); print({nasty!a}, file=sys.stderr)",
        "b.py": f"{nasty} oops",
    }
    scene.files("solutions/p", sources)
    paths = [f"solutions/p/{name}" for name in sources]
    for words in (["run", "-v"], ["submit", "p", *paths], ["list"], ["submit", nasty, "x"]):
        done = scene.judge(*words, code=None)
        shown = done.stdout + done.stderr
        assert "\\x1b" in shown
        assert shown.replace("\n", "").isprintable()


def test_honest_programs_never_notice(scene):
    source = """
        import asyncio, os, resource, shutil, subprocess, sys, tempfile, threading
        from concurrent.futures import ThreadPoolExecutor
        _, hard = resource.getrlimit(resource.RLIMIT_STACK)
        resource.setrlimit(resource.RLIMIT_STACK, (hard, hard))
        threading.stack_size(64 << 20)
        with tempfile.TemporaryDirectory() as folder:
            with open(f"{folder}/a", "w") as file, open("/dev/stdin") as stdin:
                file.write(stdin.read())
            shutil.copy2(f"{folder}/a", "b")
        words = subprocess.check_output(["cat", "b"], start_new_session=True).split()
        numbers = ThreadPoolExecutor(2).map(int, words)
        print(asyncio.run(asyncio.to_thread(sum, numbers)), file=open("/dev/stdout", "w"))"""
    for mode in ([], ["--cold"]):
        assert scene.test(source, *mode)["verdict"] == "AC"


@pytest.mark.slow
def test_many_workers_do_not_run_out_of_descriptors(ws):
    ws.command = ["sh", "-c", 'ulimit -Sn 128 && exec "$@"', "sh", *JUDGE]
    ws.problem(tests={str(n): ("1 2\n", "3\n") for n in range(30)})
    assert ws.submit(f"import time; time.sleep(0.5); {SUM}", "-j", "30")["verdict"] == "AC"


@pytest.mark.slow
def test_numpy_works(ws):
    ws.write("judge.yaml", f"languages: {{python: {{program: {sys.executable}}}}}")
    source = "import numpy as np; print(int((np.eye(3) @ np.ones(3)).sum()))"
    assert ws.problem("time_limit: 10").test(source)["verdict"] == "AC"


def test_a_denial_is_named_as_the_likely_cause(ws):
    ws.problem("time_limit: 10")
    assert "multiprocessing" in ws.test("import multiprocessing as m; m.Pool(2)")["message"]
    assert "sandbox" in ws.test("import socket; socket.socket()")["message"]
    assert "sandbox" not in ws.test("open('missing')")["message"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("withheld", "lost"),
    [
        ("landlock", {"files"}),
        ("seccomp", {"metadata", "network", "processes"}),
        ("proc", {"accounting"}),
        ("landlock,seccomp,proc", {"files", "metadata", "network", "processes", "accounting"}),
    ],
)
def test_limits_hold_where_protection_is_missing(ws, withheld, lost):
    need("ps")
    ws.env["JUDGE_WITHHOLD"] = withheld
    solutions = {
        "AC.py": SUM,
        "TLE.py": "while True: pass",
        "MLE.py": "x = b'x' * (100 << 20); import time; time.sleep(9)",
    }
    ws.problem("time_limit: 0.6\nmemory_limit: 64", solutions=solutions)
    report = ws.json("run")
    assert {name for name, held in report["protections"].items() if not held} == lost
    assert all(each["solution"] == f"{each['verdict']}.py" for each in report["results"])
    (line,) = ws.judge("submit", "p", "solutions/p/AC.py").stderr.splitlines()
    assert "not enforced" in line


def test_without_libseccomp(ws, tmp_path):
    ws.command = JUDGE
    ws.write("shadow/pyseccomp.py", "raise RuntimeError('Unable to find libseccomp')")
    ws.env = {"PYTHONPATH": str(ws.root / "shadow"), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    assert "libseccomp" in ws.problem(solutions={"a.py": SUM}).judge("run").stderr


def test_on_a_python_built_for_an_old_c_library(ws, tmp_path):
    """As conda's is."""
    start = (
        "import fcntl, os\n"
        "vars(os).pop('memfd_create', None); vars(fcntl).pop('F_ADD_SEALS', None)\n"
        "import judge.__main__"
    )
    ws.command = [sys.executable, "-c", start]
    ws.env = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    source = """
        import os
        try: os.write(os.open("/dev/stdin", os.O_WRONLY), b"9")
        except PermissionError: pass
        print(sum(map(int, input().split())), file=open("/dev/stdout", "w"))"""
    report = ws.problem(solutions={"a.py": source}).json("run", code=0)
    assert all(report["protections"].values())


def test_native_windows_is_pointed_to_wsl(ws):
    code = "import sys; from judge.cli.main import main; sys.platform = 'win32'; sys.exit(main())"
    ws.command = [sys.executable, "-c", code]
    assert "WSL" in ws.refusal("run")

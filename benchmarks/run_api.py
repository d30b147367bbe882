"""How many short Python runs `serve --run-api` completes, and whether it grows as it goes.

SANDBOX_FUSION_PORT may name the port of a SandboxFusion on this machine, to measure beside it.
RUN_API_REQUESTS makes the long run shorter.
"""

import asyncio
import json
import os
import time
from collections.abc import Iterator

from benchmarks.bench import Bench, show
from benchmarks.web import Connection, memory_mib

CLIENTS = 64
TESTS_OF_A_PROGRAM = 10
ROUND = 1000
ROUNDS = 3
LONG_RUN = int(os.environ.get("RUN_API_REQUESTS", "100000"))
READINGS = 5


async def send_all(port: int, numbers: Iterator[int]) -> None:
    """Sends as verl does: the same code for each of its tests, and each on a new connection."""
    for number in numbers:
        program = number // TESTS_OF_A_PROGRAM
        fields = {"code": f"print({program} + 1)", "language": "python", "memory_limit_MB": 1024}
        async with Connection(port) as connection:
            headers = {"Content-Type": "application/json"}
            reply = await connection.request("/run_code", headers, json.dumps(fields).encode())
        assert json.loads(reply.body)["run_result"]["stdout"] == f"{program + 1}\n", reply


def rate(port: int, numbers: range) -> float:
    """Returns the runs that are completed in a second."""

    async def together() -> None:
        shared = iter(numbers)
        await asyncio.gather(*(send_all(port, shared) for _ in range(CLIENTS)))

    started = time.perf_counter()
    asyncio.run(together())
    return len(numbers) / (time.perf_counter() - started)


def side_by_side(port: int, peer: int) -> None:
    rows = []
    for start in range(LONG_RUN, LONG_RUN + ROUNDS * ROUND, ROUND):
        ours, theirs = (rate(each, range(start, start + ROUND)) for each in (port, peer))
        rows.append([f"{ours:.0f}", f"{theirs:.0f}", f"{ours / theirs:.1f}x"])
    show(["judge", "SandboxFusion", "ratio"], rows)


def main(bench: Bench) -> None:
    with bench.serving("--run-api") as server:
        rows = []
        step = LONG_RUN // READINGS
        for start in range(0, LONG_RUN, step):
            speed = rate(server.port, range(start, start + step))
            mib, files = memory_mib(server.pid, "VmRSS"), os.listdir(f"/proc/{server.pid}/fd")
            rows.append([f"{start + step:,}", f"{speed:.0f}", f"{mib:.1f}", len(files)])
        show(["requests", "runs a second", "MiB", "open files"], rows)
        if peer := os.environ.get("SANDBOX_FUSION_PORT"):
            side_by_side(server.port, int(peer))

"""What monitoring costs: this machine with many caches, and a server with many writes."""

import socket
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import cycle
from threading import Event
from typing import NamedTuple

from report import Report
from scale import filled, in_window, window_command
from servers import Server


def fleet(report: Report) -> None:
    with ExitStack() as stack:
        servers = [stack.enter_context(filled("memcached" if n % 5 == 4 else "redis", 10_000)) for n in range(50)]
        figures = in_window("fleet", str(servers[0].pid), *(server.url for server in servers))
    thousandths, resident, stall, *ages, critical = figures
    read, swept, read_after, swept_after = (age / 1e6 for age in ages)
    report.table("Fifty caches", "Greatest age (s)", "Of figures", "Of a sweep")
    report.row("All answer", f"{read:.1f}", f"{swept:.1f}")
    report.row("One is stopped", f"{read_after:.1f}", f"{swept_after:.1f}")
    report.target("50 caches: at most 10% of a core", f"{thousandths / 1000:.1%}", thousandths <= 100)
    report.target("50 caches: at most 300 MB", f"{resident / 1e6:.0f}", resident <= 300e6)
    report.target("50 caches: no stall over 50 ms", f"{stall / 1000:.0f}", stall <= 50_000)
    as_fresh = critical == 1 and read_after <= read + 0.5 and swept_after <= swept + 0.5
    report.target("50 caches: with one stopped, the others are as fresh, within 0.5 s", f"{read_after:.1f} s", as_fresh)


@contextmanager
def writes(server: Server, per_second: int) -> Iterator[None]:
    """In a thousand batches a second, to 100,000 keys in turn, each write with an expiry."""
    done = Event()
    size = per_second // 1000
    line, reply = "SET page:%d:summary value EX 3600\r\n", "+OK\r\n"
    if server.kind == "memcached":
        line, reply = "set page:%d:summary 0 3600 5\r\nvalue\r\n", "STORED\r\n"
    batches = ["".join(line % n for n in range(first, first + size)).encode() for first in range(0, 100_000, size)]

    def write() -> None:
        with socket.create_connection(("127.0.0.1", server.port)) as connection:
            due = time.monotonic()
            for batch in cycle(batches):
                if done.wait(max((due := due + 0.001) - time.monotonic(), 0)):
                    return
                connection.sendall(batch)
                connection.recv(len(reply) * size, socket.MSG_WAITALL)

    with ThreadPoolExecutor() as pool:
        writing = pool.submit(write)
        try:
            yield
        finally:
            done.set()
        writing.result()


class Load(NamedTuple):
    server: float
    shown: float
    heard: float
    commands_a_second: float


def added_load(server: Server, percent: int, seconds: int) -> Load:
    """With a window open. The commands are the larger of the window's count and the server's."""
    command = window_command("load", server.url, str(percent), str(seconds))
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as window:
        lines = iter(window.stdout or ())
        next(lines)
        cpu, commands = server.cpu_seconds(), server.commands()
        shown, heard, sent = map(int, next(lines).split())
        cpu, commands = server.cpu_seconds() - cpu, server.commands() - commands
    return Load(cpu / seconds, shown / 1e6, heard / 1e6, max(commands, sent) / seconds)


def load(report: Report) -> None:
    seconds = 30
    report.table("The load", "Server", "Writes a second", "Limit", "Alone", "Added by the window", "Shown", "Heard")
    cases = (("redis", 1000, 5), ("redis", 20_000, 5), ("memcached", 20_000, 5), ("redis", 20_000, 2))
    for kind, per_second, percent in cases:
        with filled(kind, 10_000) as server, writes(server, per_second):
            # Until most keys are there.
            time.sleep(5)
            before = server.cpu_seconds()
            time.sleep(seconds)
            alone = (server.cpu_seconds() - before) / seconds
            busy, shown, heard, _ = added_load(server, percent, seconds)
        added = busy - alone
        report.row(kind, f"{per_second:,}", f"{percent}%", *(f"{share:.1%}" for share in (alone, added, shown, heard)))
        subject = f"{per_second:,} writes a second on {kind}, limit {percent}%:"
        report.target(f"{subject} within the limit", f"{added:.1%}", added <= percent / 100)
        report.target(f"{subject} at most a point less is shown", f"{shown:.1%}", shown >= added - 0.01)

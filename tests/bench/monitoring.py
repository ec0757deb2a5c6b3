"""What monitoring costs: this machine with many caches, and a server with many writes."""

import socket
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from threading import Event

from report import Report
from scale import fill, filled, in_window, window_command
from servers import Server, private_server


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
    """In a hundred batches a second, each write with an expiry."""
    done = Event()

    def write() -> None:
        batch = "".join(f"SET page:{n}:summary value EX 3600\r\n" for n in range(per_second // 100)).encode()
        with socket.create_connection(("127.0.0.1", server.port)) as connection:
            due = time.monotonic()
            while not done.wait(max((due := due + 0.01) - time.monotonic(), 0)):
                connection.sendall(batch)
                connection.recv(5 * per_second // 100, socket.MSG_WAITALL)

    with ThreadPoolExecutor() as pool:
        writing = pool.submit(write)
        try:
            yield
        finally:
            done.set()
        writing.result()


def load(report: Report) -> None:
    seconds = 30
    report.table(
        "The load that is shown", "Writes a second", "Limit", "Server alone", "Added by the window", "Shown", "Listens"
    )
    for per_second, percent in ((1000, 5), (20_000, 5), (20_000, 50)):
        with private_server("redis", "--notify-keyspace-events", "KEA") as server, writes(server, per_second):
            fill(server, range(10_000))
            before = server.cpu_seconds()
            time.sleep(seconds)
            alone = (server.cpu_seconds() - before) / seconds
            command = window_command("load", server.url, str(percent), str(seconds))
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as window:
                lines = iter(window.stdout or ())
                next(lines)
                before = server.cpu_seconds()
                millionths, listens = map(int, next(lines).split())
                added = (server.cpu_seconds() - before) / seconds - alone
        shown = millionths / 1e6
        report.row(
            f"{per_second:,}", f"{percent}%", f"{alone:.1%}", f"{added:.1%}", f"{shown:.1%}", "yes" if listens else "no"
        )
        subject = f"{per_second:,} writes a second, limit {percent}%:"
        report.target(f"{subject} within the limit", f"{added:.1%}", added <= percent / 100)
        report.target(f"{subject} at most a point less is shown", f"{shown:.1%}", shown >= added - 0.01)

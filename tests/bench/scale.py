"""Both programs on millions of keys."""

import os
import random
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import mean, median
from typing import NamedTuple

import redis  # type: ignore[import]

from contenders import BENCH_CLIENT
from report import Report
from servers import Server, private_server

MILLION = 1_000_000
NAME = "product:%d:summary"
VALUE = "v" * 32


def window_command(*arguments: str, screen: str = "1360x820") -> list[str]:
    return ["xvfb-run", "-a", "-s", f"-screen 0 {screen}x24", str(BENCH_CLIENT.with_name("bench_window")), *arguments]


def in_window(*arguments: str, screen: str = "1360x820") -> list[int]:
    return [int(word) for word in subprocess.check_output(window_command(*arguments, screen=screen)).split()]


def fill(server: Server, numbers: range, name: str = NAME, value: str = VALUE) -> None:
    """With TTLs spread from two to twelve hours."""
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        for first in numbers[::20_000]:
            keys = [(name % n, 7200 + n * 7919 % 36000) for n in range(first, min(first + 20_000, numbers.stop))]
            if server.kind == "redis":
                lines = "".join(f"SET {key} {value} EX {ttl}\r\n" for key, ttl in keys)
                lines = f"CLIENT REPLY OFF\r\n{lines}CLIENT REPLY ON\r\n"
            else:
                lines = "".join(f"set {key} 0 {ttl} {len(value)} noreply\r\n{value}\r\n" for key, ttl in keys)
                lines += "mn\r\n"
            connection.sendall(lines.encode())
            connection.recv(100)


@contextmanager
def filled(kind: str, keys: int) -> Iterator[Server]:
    with private_server(kind, *(("-m", "4096", "-I", "128m") if kind == "memcached" else ())) as server:
        fill(server, range(keys))
        yield server


def seconds_of(command: list[str], lines: int) -> float:
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as output:
        start = time.monotonic()
        subprocess.run(
            command, stdout=output, check=True, env={**os.environ, "XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home}
        )
        took = time.monotonic() - start
        output.seek(0)
        if (printed := sum(1 for _ in output)) != lines:
            raise RuntimeError(f"{command} printed {printed} lines, not {lines}.")
    return took


def ctl(server: Server, *arguments: str) -> list[str]:
    return [str(BENCH_CLIENT.with_name("herdlockctl")), "--url", server.url, "--json", *arguments]


def listing(report: Report) -> None:
    def race(work: str, against: str, run: Callable[[], tuple[float, float]], most: float) -> None:
        own, other = (median(times) for times in zip(*(run() for _ in range(5))))
        report.row(work, f"{own:.2f}", against, f"{other:.2f}", f"{own / other:.2f}")
        report.target(f"{work}: at most {most} times {against}", f"{own / other:.2f}", own / other <= most)

    def keys_and_server_time() -> tuple[float, float]:
        before = server.cpu_seconds()
        return seconds_of(ctl(server, "keys"), MILLION), server.cpu_seconds() - before

    def beside_bare_pass(lines: int, *verb: str) -> Callable[[], tuple[float, float]]:
        return lambda: (seconds_of(ctl(server, *verb), lines), seconds_of([str(BENCH_CLIENT), "pass", server.url], 1))

    report.table("Listing a million keys", "Work", "Seconds", "Against", "Seconds", "Ratio")
    with filled("redis", MILLION) as server:
        race("keys --json, Redis", "the server's processor time", keys_and_server_time, 1.2)
        fill(server, range(100), "lock:" + NAME, "1")
        race("locks, Redis", "SCAN COUNT 1000", beside_bare_pass(100, "locks", "--observe", "0"), 1.2)
    with filled("memcached", MILLION) as server:
        race("keys --json, memcached", "a metadump", beside_bare_pass(MILLION, "keys"), 1.3)


class Browsed(NamedTuple):
    keys: int
    first_rows: int
    loaded: int
    sorted: int
    loading_stall: int
    scrolling_stall: int
    sorting_stall: int
    filtering_stall: int
    settled_bytes: int
    peak_bytes: int
    leaving: int
    opening_stall: int
    says_capped: int

    @property
    def stall(self) -> int:
        return max(self.loading_stall, self.scrolling_stall, self.sorting_stall, self.filtering_stall)

    def beyond_name(self, grown: int) -> float:
        return grown / self.keys - mean(len(NAME % n) for n in range(0, self.keys, 97))


def browse(report: Report, server: Server, runs: int, idle: Browsed) -> Browsed:
    all_runs = [in_window("keys", server.url) for _ in range(runs)]
    seen = Browsed._make(int(median(figures)) for figures in zip(*all_runs))
    seen = seen._replace(
        settled_bytes=seen.settled_bytes - idle.settled_bytes, peak_bytes=seen.peak_bytes - idle.peak_bytes
    )
    stall = max(Browsed._make(run).stall for run in all_runs)
    report.row(
        server.kind, f"{seen.keys:,}", f"{seen.first_rows / 1000:.0f}", f"{seen.loaded / 1e6:.1f}",
        f"{seen.sorted / 1e6:.2f}", f"{stall / 1000:.0f}", f"{seen.beyond_name(seen.settled_bytes):.0f}",
        f"{seen.beyond_name(seen.peak_bytes):.0f}", f"{seen.leaving / 1000:.0f}",
        f"{seen.opening_stall / 1000:.0f}",
    )
    if seen.keys == 10 * MILLION:
        report.target("Window, 10M keys: no stall over 50 ms", f"{stall / 1000:.0f}", stall <= 50_000)
    if seen.keys == MILLION:
        subject = f"Window, 1M keys, {server.kind}:"
        each = seen.beyond_name(seen.peak_bytes)
        report.target(f"{subject} first rows in 200 ms", f"{seen.first_rows / 1000:.0f}", seen.first_rows <= 200_000)
        report.target(f"{subject} no stall over 50 ms", f"{stall / 1000:.0f}", stall <= 50_000)
        report.target(f"{subject} at most 100 bytes a key beyond the name", f"{each:.0f}", each <= 100)
    return seen


def window(report: Report) -> None:
    report.table(
        "The window on millions of keys", "Server", "Keys", "First rows (ms)", "All (s)", "Sort (s)",
        "Longest stall (ms)", "Bytes a key", "At the peak", "Leaving (ms)", "Opening the page (ms)",
    )
    with filled("redis", 1000) as server:
        idle = Browsed._make(in_window("keys", server.url))
    with filled("memcached", MILLION) as server:
        browse(report, server, 3, idle)
    with filled("redis", MILLION) as server:
        one = browse(report, server, 3, idle)
        listed = median(seconds_of(ctl(server, "keys"), MILLION) for _ in range(3))
        bare = [str(BENCH_CLIENT), "pass", server.url]
        passed = median(seconds_of(bare, 1) for _ in range(3))
        fill(server, range(MILLION, 10 * MILLION))
        ten = browse(report, server, 1, idle)
        bare_ratio = seconds_of(bare, 1) / passed
        for what, ratio in (
            ("time in the window", ten.loaded / one.loaded),
            ("memory in the window", ten.peak_bytes / one.peak_bytes),
            ("time of keys --json", seconds_of(ctl(server, "keys"), 10 * MILLION) / listed),
        ):
            report.target(f"10M keys: at most 12 times the {what}", f"{ratio:.1f}", ratio <= 12)
        fill(server, range(10 * MILLION, 12_100_000))
        over = browse(report, server, 1, idle)
    report.table("Ten million keys without Herdlock", "Work", "Times as long as on one million")
    report.row("SCAN COUNT 1000", f"{bare_ratio:.1f}")
    stops = over.keys == 12 * MILLION and over.says_capped == 1 and ten.says_capped == 0
    report.target("Past 12M keys the window stops, and says so", f"{over.keys:,}", stops)


def heavy(report: Report) -> None:
    for kind in ("redis", "memcached"):
        with filled(kind, 10) as server:
            value = os.urandom(50_000_000).hex()
            with socket.create_connection(("127.0.0.1", server.port)) as connection:
                header = "*3\r\n$3\r\nSET\r\n$4\r\nlong\r\n$" if kind == "redis" else "set long 0 0 "
                connection.sendall(f"{header}{len(value)}\r\n{value}\r\n".encode())
                connection.recv(100)
            [stall] = in_window("value", server.url)
            sent = server.figures()["total_net_output_bytes" if kind == "redis" else "bytes_written"]
            report.target(f"100 MB value, {kind}: only its head is fetched", f"{sent / 1e6:.1f} MB", sent < 10e6)
            report.target(f"100 MB value, {kind}: no stall over 50 ms", f"{stall / 1000:.0f}", stall <= 50_000)
        with filled(kind, 10) as server:
            fill(server, range(10_000), "lock:job:%d", "1")
            locks, stall = in_window("locks", server.url)
            met = locks == 10_000 and stall <= 50_000
            report.target(f"{locks:,} locks, {kind}: no stall over 50 ms", f"{stall / 1000:.0f}", met)


def churn(server: Server, seconds: int) -> None:
    """Each second 100 keys are replaced and a lock is taken. Every two minutes all other clients are dropped."""
    client = redis.Redis(port=server.port)
    for second in range(seconds):
        with client.pipeline(transaction=False) as pipeline:
            for number in range(second * 100, second * 100 + 100):
                pipeline.delete(NAME % number).set(NAME % (MILLION + number), VALUE, ex=7200 + number % 36000)
            pipeline.set("lock:" + NAME % random.randrange(MILLION), "1", ex=120).execute()
        if second % 120 == 90:
            client.client_kill_filter(_type="normal")
        time.sleep(1)


def soak(report: Report) -> None:
    minutes = 20
    with filled("redis", MILLION) as server, ThreadPoolExecutor() as pool:
        client = redis.Redis(port=server.port)
        before = server.cpu_seconds()
        churning = pool.submit(churn, server, minutes * 60)
        resident = in_window("soak", server.url, str(minutes))
        share = (server.cpu_seconds() - before) / (minutes * 60)
        churning.result()
        # A read resets a key's idle time. These keys are older than the soak, and out of the churn's way.
        with client.pipeline(transaction=False) as pipeline:
            for number in range(minutes * 6000, MILLION):
                pipeline.object("idletime", NAME % number)
            read = sum(idle < minutes * 60 for idle in pipeline.execute())
    early, late = (max(part) / 1e6 for part in (resident[:minutes // 2], resident[minutes // 2:]))
    report.table("Left open on a million keys", "Resident MB, each minute")
    report.row(" ".join(f"{size / 1e6:.0f}" for size in resident))
    report.target("Left open: at most 5% of a server core", f"{share:.1%}", share <= 0.05)
    report.target("Left open: no cached value is read", read, read == 0)
    report.target("Left open: the second half's memory within 5% of the first's", f"{late:.0f} MB, {early:.0f} MB",
                  late <= early * 1.05)

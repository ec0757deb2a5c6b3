"""The history and the watcher: how large, how soon, and whether memory stays flat."""

import json
import os
import random
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from queue import Queue
from threading import Thread
from urllib.request import urlopen

from report import Report
from scale import fill, filled, in_window
from servers import Server, private_server
from warming import HERDLOCKCTL

DECLARED_SECONDS = 3
Posts = Queue[tuple[float, dict[str, object]]]


def history(report: Report) -> None:
    with private_server("redis") as server:
        size, events, hold_times, stall = in_window("history", server.url)
    report.table("Thirty days of history", "File (MB)", "Timeline opens (ms)", "Hold times (ms)", "Longest stall (ms)")
    report.row("One cache", f"{size / 1e6:.1f}", *(f"{micros / 1000:.0f}" for micros in (events, hold_times, stall)))
    report.target("30 days of one cache: at most 50 MB", f"{size / 1e6:.1f}", size <= 50e6)
    report.target("30 days of one cache: open in 300 ms", f"{events / 1000:.0f}", events <= 300_000)


@contextmanager
def watcher(server: Server) -> Iterator[tuple[int, int, Posts]]:
    """Gives its process, the port of its metrics, and what it posts with the time of arrival."""
    posts: Posts = Queue()

    class Hook(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            posts.put((time.monotonic(), json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
            self.send_response_only(204)
            self.end_headers()

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with HTTPServer(("127.0.0.1", 0), Hook) as receiver, tempfile.TemporaryDirectory() as home:
        Thread(target=receiver.serve_forever, daemon=True).start()
        env = os.environ | {"XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home, "HERDLOCK_URL": server.url}
        declaration = ["--pattern", "lock:job:{id}", "--kind", "job", "--expect", f"{DECLARED_SECONDS}s"]
        declaring = [str(HERDLOCKCTL), "conventions", "add", "jobs", *declaration]
        subprocess.run(declaring, env=env, check=True, capture_output=True)
        options = ["--listen", str(port), "--webhook", f"http://127.0.0.1:{receiver.server_port}/"]
        with subprocess.Popen([HERDLOCKCTL, "watch", *options], env=env, stdout=subprocess.DEVNULL) as process:
            try:
                time.sleep(2)
                yield process.pid, port, posts
            finally:
                process.terminate()
        receiver.shutdown()


def send(server: Server, commands: list[str]) -> None:
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall("".join(f"{command}\r\n" for command in [*commands, "quit"]).encode())
        connection.makefile().read()


def take(server: Server, lock: str, seconds: int) -> str:
    return f"SET {lock} 1 EX {seconds}" if server.kind == "redis" else f"set {lock} 0 {seconds} 1\r\n1"


def release(server: Server, lock: str) -> str:
    return f"DEL {lock}" if server.kind == "redis" else f"delete {lock}"


def alerts(report: Report) -> None:
    report.table("From stale to posted, among 10,000 keys", "Server", "Median (s)", "Longest of 10 (s)")
    for kind in ("redis", "memcached"):
        delays = []
        with filled(kind, 10_000) as server, watcher(server) as (_, _, posts):
            for run in range(10):
                time.sleep(random.random())
                lock = f"lock:job:{run}"
                stale = time.monotonic() + DECLARED_SECONDS
                send(server, [take(server, lock, 3600)])
                while (post := posts.get(timeout=60))[1]["subjects"] != [lock] or post[1]["event"] != "opened":
                    pass
                delays.append(post[0] - stale)
                send(server, [release(server, lock)])
        report.row(kind, f"{statistics.median(delays):.1f}", f"{max(delays):.1f}")
        report.target(f"A stuck lock is posted within 5 s, {kind}", f"{max(delays):.1f}", max(delays) <= 5)


def resident_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def churn(report: Report) -> None:
    """No name comes twice. Each second 200 locks end, and every 10 s a few stick or the cache is flushed."""
    minutes = []
    with private_server("redis") as server, watcher(server) as (pid, port, posts):
        start = time.monotonic()
        for second in range(20 * 60):
            commands = [release(server, f"lock:job:{second - 1}{n:03}") for n in range(200)]
            commands += [take(server, f"lock:job:{second}{n:03}", 60) for n in range(200)]
            if second % 10 == 0:
                commands += [take(server, f"lock:job:{second}9{n:03}", 7) for n in range(1 + second // 10 % 6)]
            send(server, commands)
            if second % 150 == 0:
                send(server, ["FLUSHALL"])
                fill(server, range(10_000))
            for page in ["metrics"] * (second % 5 == 0) + ["timeline?since=5m"] * (second % 30 == 0):
                with urlopen(f"http://127.0.0.1:{port}/{page}") as answer:
                    answer.read()
            if second % 60 == 59:
                minutes.append(resident_bytes(pid) / 1e6)
            time.sleep(max(start + second + 1 - time.monotonic(), 0))
        messages = posts.qsize()
    early, late = statistics.median(minutes[5:10]), statistics.median(minutes[15:])
    report.table("The watcher under churn", "Messages posted", "Resident MB after each minute")
    report.row(messages, " ".join(f"{size:.1f}" for size in minutes))
    flat = late <= early * 1.03 and messages > 0
    report.target("The watcher's memory is flat: minutes 16-20 within 3% of 6-10", f"{late:.1f} / {early:.1f} MB", flat)

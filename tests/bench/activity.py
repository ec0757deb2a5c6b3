"""Listening: how soon a stampede or a lock is seen, whether anything else is taken for one, and what it costs."""

import json
import random
import socket
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from queue import Empty

from monitoring import added_load, writes
from report import Report
from scale import MILLION, fill, filled, in_window
from servers import Server
from watching import Posts, watcher

KINDS = ("redis", "memcached")


class Client:
    """One connection of an application."""

    def __init__(self, server: Server) -> None:
        self.is_redis = server.kind == "redis"
        self._socket = socket.create_connection(("127.0.0.1", server.port))
        self._replies = self._socket.makefile("rb")

    def call(self, redis: str, memcached: str) -> bytes:
        self._socket.sendall(f"{redis if self.is_redis else memcached}\r\n".encode())
        return self._replies.readline().strip()

    def has(self, key: str) -> bool:
        first = self.call(f"GET {key}", f"get {key}")
        found = first not in (b"$-1", b"END")
        for _ in range(found * (1 if self.is_redis else 2)):
            self._replies.readline()
        return found

    def set(self, key: str, value: str, ttl: int) -> None:
        self.call(f"SET {key} {value} EX {ttl}", f"set {key} 0 {ttl} {len(value)}\r\n{value}")

    def add(self, key: str, value: str, ttl: int) -> bool:
        reply = self.call(f"SET {key} {value} EX {ttl} NX", f"add {key} 0 {ttl} {len(value)}\r\n{value}")
        return reply in (b"+OK", b"STORED")

    def delete(self, key: str) -> None:
        self.call(f"DEL {key}", f"delete {key}")

    def count(self, key: str, ttl: int) -> None:
        reply = self.call(f"INCR {key}", f"incr {key} 1")
        if reply == b"NOT_FOUND":
            self.add(key, "1", ttl)
        elif self.is_redis and reply == b":1":
            self.call(f"EXPIRE {key} {ttl}", "")


def stampede(server: Server, key: str, origin_seconds: float) -> float:
    """Twenty clients read the key until it has expired, and each rebuilds it. Gives the time of the first miss."""

    def visit(client: Client) -> float:
        while client.has(key):
            time.sleep(random.uniform(0.02, 0.08))
        missed = time.monotonic()
        time.sleep(origin_seconds)
        client.set(key, "<html>", 3600)
        return missed

    Client(server).set(key, "<html>", 2)
    with ThreadPoolExecutor(20) as pool:
        return min(pool.map(visit, [Client(server) for _ in range(20)]))


def time_of_post(posts: Posts, key: str) -> float:
    try:
        while (post := posts.get(timeout=6))[1]["subjects"] != [key] or post[1]["kind"] != "stampede":
            pass
    except Empty:
        return float("inf")
    return post[0]


def stampedes(report: Report) -> None:
    report.table("From the first miss to the post", "Server", "Within 3 s, of 20", "Median (s)", "Longest (s)")
    for kind in KINDS:
        delays = []
        with filled(kind, 10_000) as server, writes(server, 20_000):
            # Only five stampedes at a time have findings of their own.
            for batch in range(4):
                with watcher(server) as (_, _, posts):
                    time.sleep(4)
                    for run in range(5):
                        key = f"home:{batch * 5 + run}"
                        began = stampede(server, key, random.uniform(0.1, 0.8))
                        delays.append(time_of_post(posts, key) - began)
        in_time = sum(delay <= 3 for delay in delays)
        report.row(kind, in_time, f"{statistics.median(delays):.1f}", f"{max(delays):.1f}")
        report.target(f"A stampede is named within 3 s in 19 of 20 runs, {kind}", in_time, in_time >= 19)


def visit_a_shop(client: Client, second: int) -> None:
    client.count(f"views:{second // 10}", 30)
    client.count("online", 3)
    client.count(f"throttle:10.0.0.{random.randrange(3)}", 2)
    client.count(f"api:{random.randrange(3)}:{second}", 2)
    # A visitor's requests come together, and each writes the session.
    session = f"sess_{random.Random(second // 4).randbytes(13).hex()}"
    client.has(session)
    client.set(session, "user|i:7;", 2)
    if client.is_redis:
        client.call(random.choice(("LPUSH jobs work", "DEL jobs")), "")
    key = f"report:{random.randrange(5)}"
    if not client.has(key) and client.add(f"lock:{key}", "1", 30):
        if not client.has(key):
            time.sleep(random.uniform(0.05, 0.5))
            client.set(key, "<html>", 4)
        client.delete(f"lock:{key}")


def for_a_time(seconds: int, work: Callable[[int], object], pause: float) -> int:
    start, rounds = time.monotonic(), 0
    while (now := time.monotonic() - start) < seconds:
        work(int(now))
        rounds += 1
        time.sleep(random.uniform(0, 2 * pause))
    return rounds


def ordinary_on(kind: str) -> tuple[int, int, bool]:
    seconds = 600
    with filled(kind, 10_000) as server, watcher(server) as (_, _, posts), ThreadPoolExecutor(25) as pool:

        def browse(client: Client) -> int:
            return for_a_time(seconds, lambda second: visit_a_shop(client, second), 0.2)

        imports = pool.submit(for_a_time, seconds, lambda _: fill(server, range(50_000), "import:%d"), 30)
        visits = sum(pool.map(browse, [Client(server) for _ in range(24)]))
        imports.result()
        time.sleep(3)
        false = [post for _, post in posts.queue if post["kind"] in ("stampede", "storm")]
        for post in false:
            print(json.dumps(post))
        # Otherwise a watcher that hears nothing would pass.
        time.sleep(10)
        stampede(server, "home", 0.3)
        return visits, len(false), time_of_post(posts, "home") < float("inf")


def ordinary(report: Report) -> None:
    report.table("Ten minutes of ordinary traffic", "Server", "Visits", "Stampedes posted", "A real one afterwards")
    with ThreadPoolExecutor() as pool:
        for kind, (visits, false, heard) in zip(KINDS, pool.map(ordinary_on, KINDS)):
            report.row(kind, f"{visits:,}", false, "named" if heard else "not named")
            report.target(f"No stampede in ordinary traffic, {kind}", false, false == 0 and heard)


def new_locks(report: Report) -> None:
    report.table("A new lock among a million keys", "Server", "Median (s)", "Longest of 20 (s)")
    for kind in KINDS:
        with filled(kind, MILLION) as server:
            delays = [micros / 1e6 for micros in in_window("new_locks", server.url)]
        report.row(kind, f"{statistics.median(delays):.1f}", f"{max(delays):.1f}")
        report.target(f"A new lock is shown within 2 s, {kind}", f"{max(delays):.1f}", max(delays) <= 2)


def idle(report: Report) -> None:
    for kind in KINDS:
        with filled(kind, 10_000) as server:
            commands = round(added_load(server, 5, 120).commands_a_second * 60)
        report.target(f"An idle cache gets at most 2,000 commands a minute, {kind}", commands, commands <= 2000)

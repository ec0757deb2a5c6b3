"""Times warm runs of the real herdlockctl against a local HTTP origin."""

import asyncio
import gzip
import os
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from contenders import BENCH_CLIENT
from report import Report
from servers import private_server

HERDLOCKCTL = BENCH_CLIENT.with_name("herdlockctl")


class Origin:
    """Answers with the path that was asked for, or with 503 above its capacity."""

    CAPACITY = 16

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.port = 0
        self.peak = 0
        self.refusals = 0
        self._working = 0

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                status, body = await self._answer((await reader.readuntil(b"\r\n\r\n")).split()[1])
                writer.write(b"HTTP/1.1 %d -\r\nContent-Length: %d\r\n\r\n%s" % (status, len(body), body))
        writer.close()

    async def _answer(self, path: bytes) -> tuple[int, bytes]:
        self.peak = max(self.peak, self._working + 1)
        if self._working == self.CAPACITY:
            self.refusals += 1
            return 503, b"busy"
        self._working += 1
        await asyncio.sleep(self.seconds)
        self._working -= 1
        return 200, path


@contextmanager
def local_origin(seconds: float) -> Iterator[Origin]:
    origin = Origin(seconds)
    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(origin.serve, "127.0.0.1", 0))
    origin.port = server.sockets[0].getsockname()[1]
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield origin
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        server.close()


class Run(NamedTuple):
    seconds: float
    good: int
    peak: int
    refusals: int


def warm_run(count: int, concurrency: int, origin_seconds: float) -> Run:
    with private_server("redis") as cache, local_origin(origin_seconds) as origin, TemporaryDirectory() as home:
        recipes = Path(home, "herdlock", "recipes")
        recipes.mkdir(parents=True)
        (recipes / "products.toml").write_text(
            f"version = 1\npattern = 'product:{{id}}'\nurl = 'http://127.0.0.1:{origin.port}/{{id}}'\n"
        )
        keys = [f"product:{number}" for number in range(count)]
        Path(home, "keys").write_text("\n".join(keys))
        command = [str(HERDLOCKCTL), "--url", cache.url, "warm", "--from", "keys", "--concurrency", str(concurrency)]
        environment = os.environ | {"XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home}
        start = time.monotonic()
        subprocess.run(command, cwd=home, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        seconds = time.monotonic() - start
        reading = f"MGET {' '.join(keys)}\n".encode()
        values = subprocess.check_output(["redis-cli", "-p", str(cache.port)], input=reading).splitlines()
    good = sum(value == b"/%d" % number for number, value in enumerate(values))
    return Run(seconds, good, origin.peak, origin.refusals)


def sitemap_plan(count: int) -> tuple[float, float]:
    """The seconds and the peak megabytes of a plan for a gzipped sitemap."""
    with private_server("redis") as cache, TemporaryDirectory() as home:
        recipes = Path(home, "herdlock", "recipes")
        recipes.mkdir(parents=True)
        (recipes / "pages.toml").write_text("version = 1\npattern = 'page:{path...}'\nurl = 'http://127.0.0.1:1{path}'")
        entries = "".join(
            f"<url><loc>https://shop.example/tea/{number}.html?a=1&amp;b=2</loc><lastmod>2026-01-05</lastmod></url>\n"
            for number in range(count)
        )
        Path(home, "sitemap.xml.gz").write_bytes(gzip.compress(f"<urlset>{entries}</urlset>".encode()))
        command = [str(HERDLOCKCTL), "--url", cache.url, "warm", "--from", "sitemap.xml.gz", "--key", "page:{path}"]
        environment = os.environ | {"XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home}
        start = time.monotonic()
        measured = ["/usr/bin/time", "-f", "%M", *command, "--dry-run"]
        plan = subprocess.run(measured, cwd=home, env=environment, capture_output=True, check=True)
        seconds = time.monotonic() - start
    if plan.stdout.count(b"missing ") != count:
        raise RuntimeError("The plan does not have every key.")
    return seconds, int(plan.stderr.split()[-1]) * 1024 / 1e6


def sitemap(report: Report) -> None:
    report.table("Planning a sitemap", "URLs", "Seconds", "Peak memory (MB)")
    figures = []
    for count in (5_000, 50_000, 500_000):
        plans = [sitemap_plan(count) for _ in range(5)]
        seconds, megabytes = median(plan[0] for plan in plans), median(plan[1] for plan in plans)
        report.row(f"{count:,}", f"{seconds:.2f}", f"{megabytes:.0f}")
        figures.append((seconds, megabytes))
    for name, small, large in zip(("time", "memory"), figures[0], figures[1]):
        report.target(f"50,000 URLs: at most 10 times the {name} of 5,000", f"{large / small:.1f}", large <= 10 * small)


def warm(report: Report) -> None:
    report.table("Warm runs", "Keys", "Origin (ms)", "At once", "Seconds", "Good values", "Peak", "Answers of 503")

    def measure(count: int, concurrency: int, origin_ms: int) -> Run:
        runs = [warm_run(count, concurrency, origin_ms / 1000) for _ in range(3)]
        times, goods, peaks, refusals = zip(*runs)
        run = Run(median(times), min(goods), max(peaks), max(refusals))
        report.row(f"{count:,}", origin_ms, concurrency, f"{run.seconds:.2f}", f"{run.good:,}", run.peak, run.refusals)
        report.target(f"{count:,} keys, {concurrency} at once: all good", f"{run.good:,}", run.good == count)
        return run

    capped = measure(500, 8, 300)
    measure(500, 32, 300)
    small, large = measure(10_000, 8, 0), measure(100_000, 8, 0)
    over_ideal, growth = capped.seconds / (500 * 0.3 / 8), large.seconds / small.seconds
    report.target("500 keys: never over 8 at once", capped.peak, capped.peak <= 8)
    report.target("500 keys: at most 1.15 times the ideal time", f"{over_ideal:.3f}", over_ideal <= 1.15)
    report.target("100,000 keys: at most 12 times as long as 10,000", f"{growth:.1f}", growth <= 12)

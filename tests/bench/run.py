"""Measures Herdlock and its peers side by side. docs/benchmarks.md gives the method."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import redirect_stdout
from io import StringIO
from statistics import median
from typing import NamedTuple

from activity import idle, new_locks, ordinary, stampedes
from contenders import BENCH_CLIENT, TITLES, contenders
from grades import grades
from monitoring import fleet, load
from report import Report
from scale import heavy, in_window, listing, soak, window
from servers import Server, private_server
from warming import sitemap, warm
from watching import alerts, churn, history

KINDS = ("redis", "memcached")


def workload(name: str, server: Server, *arguments: str) -> list[int]:
    printed = subprocess.check_output([str(BENCH_CLIENT), name, server.url, *arguments], text=True)
    return [int(word) for word in printed.split()]


def hits(report: Report) -> None:
    report.table("Hits", "Client", "Server", "µs a hit", "Share of bare", "Round trips")
    cores = os.sched_getaffinity(0)
    # Unpinned, scheduling drowns the difference. Servers and contenders inherit this.
    os.sched_setaffinity(0, {min(cores)})
    on_redis = ["hiredis", "herdlock", "herdlock-seldom", "symfony", "classic", "laravel", "dogpile"]
    hits_on(report, "redis", on_redis, 0.95)
    hits_on(report, "memcached", ["libmemcached", "herdlock", "dogpile"], 0.85)
    os.sched_setaffinity(0, cores)


def hits_on(report: Report, kind: str, names: list[str], least_share: float) -> None:
    rounds, count = 41, 5000
    took: dict[str, list[int]] = {name: [] for name in names}
    trips = dict.fromkeys(names, 0)
    with private_server(kind) as server, contenders(names, server) as started:
        # The bare client reads Herdlock's key, so it goes after Herdlock has filled that.
        keys = {name: "herdlock" if name == names[0] else name for name in names}
        for name, contender in reversed(list(zip(names, started))):
            contender.order("hits", keys[name], 100)
            contender.answer()
        for _ in range(rounds):
            for name, contender in zip(names, started):
                before = server.round_trips()
                contender.order("hits", keys[name], count)
                took[name] += contender.answer()
                trips[name] += server.round_trips() - before
    for name in names:
        share = median(bare / own for bare, own in zip(took[names[0]], took[name]))
        each = round(trips[name] / rounds / count, 2)
        report.row(TITLES[name], kind, f"{median(took[name]) / count / 1000:.1f}", f"{share:.2f}", f"{each:g}")
        if name == "herdlock":
            report.target(f"Hit, {kind}: one round trip", f"{each:g}", each == 1)
            report.target(f"Hit, {kind}: at least {least_share:.2f} of bare", f"{share:.2f}", share >= least_share)


class Stampede(NamedTuple):
    origin_calls: float
    median_lag: float
    longest_lag: float
    commands: float


def stampede(name: str, kind: str) -> Stampede:
    with private_server(kind) as server, contenders([name] * 64, server) as herd:
        before = server.commands()
        start = time.monotonic_ns() + 200_000_000
        for contender in herd:
            contender.order("cold", "hot", start)
        # Reading the answers any sooner would compete with those who are still on their way back.
        time.sleep(1.2)
        answers = [contender.answer() for contender in herd]
        commands = max(server.commands() - before, sum(sent for _, _, sent in answers))
    ends = [ended for _, ended, _ in answers if ended]
    lags = [(returned - min(ends)) / 1e6 for returned, ended, _ in answers if not ended] or [0]
    return Stampede(len(ends), median(lags), max(lags), commands / len(herd))


def medians(runs: list[Stampede]) -> Stampede:
    return Stampede._make(median(figures) for figures in zip(*runs))


def cold(report: Report) -> None:
    report.table("A cold key", "Client", "Server", "Origin calls", "Median lag (ms)", "Longest", "Commands a client")
    cold_on(report, "redis", ["symfony", "laravel", "classic", "unlocked"], factor=25, most_commands=8)
    cold_on(report, "memcached", [], factor=10, most_commands=35)


def cold_on(report: Report, kind: str, peers: list[str], factor: int, most_commands: int) -> None:
    runs = {name: [stampede(name, kind) for _ in range(5)] for name in ["herdlock", "dogpile", *peers]}
    typical = {name: medians(five) for name, five in runs.items()}
    for name, run in typical.items():
        report.row(TITLES[name], kind, run.origin_calls, *(f"{figure:.1f}" for figure in run[1:]))
    ours = typical["herdlock"]
    most_calls = max(run.origin_calls for run in runs["herdlock"])
    ratio = typical["dogpile"].median_lag / ours.median_lag
    subject = f"Cold key, {kind}:"
    report.target(f"{subject} 1 origin call", most_calls, most_calls == 1)
    report.target(f"{subject} at most 1/{factor} of dogpile.cache's lag", f"1/{ratio:.0f}", ratio >= factor)
    report.target(
        f"{subject} at most {most_commands} commands", f"{ours.commands:.1f}", ours.commands <= most_commands
    )


def crowd(report: Report) -> None:
    for kind in KINDS:
        with private_server(kind) as server:
            before = server.connections()
            [calls] = workload("crowd", server)
            connections = server.connections() - before - 1
        report.target(f"1,000 threads, {kind}: 1 origin call", calls, calls == 1)
        report.target(f"1,000 threads, {kind}: at most 16 connections", connections, connections <= 16)


def lab(report: Report) -> None:
    report.table("The lab", "Server", "View", "Lanes", "Clients", "Requests a lane", "Longest stall (ms)", "Stop (ms)")
    for server, view, screen in (("Redis", "window", "1360x820"), ("memcached", "window", "1360x820"),
                                 ("Redis", "present", "1920x1080")):
        runs = [in_window("lab", server, view, screen=screen) for _ in range(3)]
        stall, stop, lanes, clients, requests = (max(figures) for figures in zip(*runs))
        report.row(server, view, lanes, clients, f"{requests:,}", f"{stall / 1000:.0f}", f"{stop / 1000:.0f}")
        report.target(f"Lab, {server}, {view}: no stall of 50 ms", f"{stall / 1000:.0f} ms", stall < 50_000)


def steady(report: Report) -> None:
    report.table("Steady traffic", "Strategy", "Server", "Requests", "Misses", "Rebuilds", "Overlapping")
    with private_server("redis") as redis, private_server("memcached") as memcached, ThreadPoolExecutor(6) as pool:
        runs = {
            (variant, server.kind): pool.submit(workload, "steady", server, variant, "5m")
            for server in (redis, memcached)
            for variant in ("early", "xfetch-given", "xfetch-measured")
        }
        figures = {lane: run.result() for lane, run in runs.items()}
    for lane, counts in figures.items():
        report.row(*lane, *counts)
    _, misses, _, overlaps = map(sum, zip(*figures.values()))
    report.target("Steady traffic: no miss after the first fill", misses, misses == 0)
    report.target("Steady traffic: no overlapping rebuild", overlaps, overlaps == 0)


def memory(report: Report) -> None:
    # It would take both cores from the parts that run beside it.
    os.nice(19)
    with private_server("redis") as server:
        first, last, stored = workload("distinct", server, "10000000")
    report.target(
        "10 million keys: under 10 MB of growth after the first million",
        f"{(last - first) / 1e6:.2f} MB, from {first / 1e6:.1f} MB",
        last - first < 10e6 and stored >= 10e6,
    )


def report_of(part: Callable[[Report], None]) -> tuple[str, Report]:
    """With what it prints."""
    report = Report()
    with redirect_stdout(StringIO()) as printed:
        part(report)
    return printed.getvalue(), report


def main() -> int:
    one_by_one = (
        hits, cold, crowd, warm, sitemap, lab, grades, listing, window, heavy, fleet, load, stampedes, new_locks,
        idle, history, alerts,
    )
    # These are long, and measure no delay.
    side_by_side = (ordinary, churn, soak, steady, memory)
    parts = {part.__name__: part for part in one_by_one + side_by_side}
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; all by default")
    chosen = parser.parse_args().parts or list(parts)
    if unknown := set(chosen) - set(parts):
        parser.error(f"there is no part {', '.join(sorted(unknown))}")
    report = Report()
    for name in chosen:
        if parts[name] in one_by_one:
            parts[name](report)
    with ProcessPoolExecutor(len(side_by_side), max_tasks_per_child=1) as pool:
        for printed, own in pool.map(report_of, [part for part in side_by_side if part.__name__ in chosen]):
            print(printed, end="")
            report.add_targets_of(own)
    return 0 if report.conclude() else 1


if __name__ == "__main__":
    sys.exit(main())

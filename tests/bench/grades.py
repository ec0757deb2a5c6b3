"""Grades the manual's examples, herdlockctl fetch and some well-known libraries."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from report import Report
from warming import HERDLOCKCTL

ROOT = Path(__file__).resolve().parents[2]
SCENARIOS = ("cold", "expiry", "slow-origin", "killed-holder", "paused-holder", "origin-error", "cache-down")
FETCH = 'exec "$0" fetch "$HERDLOCK_KEY" --ttl "$HERDLOCK_TTL" -- curl -fsS "$HERDLOCK_LAB_ORIGIN"'


def graded_clients() -> list[tuple[str, str, list[str]]]:
    """Each with its name and its server."""
    clients = [
        (path.name, path.stem.split("_")[1], ["php" if path.suffix == ".php" else "/usr/bin/python3", str(path)])
        for kind in ("naive", "guarded")
        for path in sorted(ROOT.glob(f"docs/examples/{kind}_*"))
    ]
    clients += [("herdlockctl fetch", name, ["sh", "-c", FETCH, str(HERDLOCKCTL)]) for name in ("redis", "memcached")]
    dogpile = ["/usr/bin/python3", str(ROOT / "tests/support/graded/with_dogpile.py")]
    frameworks = ["php", str(ROOT / "tests/support/graded/frameworks.php")]
    return clients + [
        ("dogpile.cache", "redis", dogpile),
        ("dogpile.cache, lock_timeout=20", "redis", [*dogpile, "20"]),
        ("Laravel's lock", "redis", [*frameworks, "laravel"]),
        ("Symfony Cache", "redis", [*frameworks, "symfony"]),
    ]


def grade(client: tuple[str, str, list[str]]) -> list[str]:
    name, backend, command = client
    run = subprocess.run([HERDLOCKCTL, "grade", "--json", "--backend", backend, "--", *command], capture_output=True)
    results = [json.loads(line) for line in run.stdout.splitlines()]
    if tuple(result["scenario"] for result in results) != SCENARIOS:
        raise RuntimeError(run.stderr.decode())
    return [name, backend, *("pass" if result["passed"] else "**fail**" for result in results)]


def grades(report: Report) -> None:
    report.table("Grades", "Client", "Server", *SCENARIOS)
    with ThreadPoolExecutor(4) as pool:
        for row in pool.map(grade, graded_clients()):
            report.row(*row)
            if row[0].startswith(("guarded", "herdlockctl")):
                passed = row.count("pass")
                report.target(f"{row[0]} on {row[1]} passes all", passed, passed == len(SCENARIOS))

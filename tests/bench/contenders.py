"""Client processes that all obey the same orders, one to a line. Times are CLOCK_MONOTONIC in nanoseconds.

Each connects and says `ready`. Its origin takes 300 ms and gives 100 bytes.

    cold KEY START   reads the key at that time. Answers when it returned, when its own origin call ended (or 0),
                     and how many commands it sent (0 if it cannot tell). Then it idles.
    hits KEY COUNT   reads the key that often, and answers how long that took.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from servers import Server

HERE = Path(__file__).parent
BENCH_CLIENT = HERE.parents[1] / "build/bench/bin/bench_client"
HOSTS = 4
TITLES = {
    "herdlock": "Herdlock",
    "herdlock-seldom": "Herdlock, asking for the TTL each time",
    "hiredis": "Bare hiredis `GET`",
    "libmemcached": "Bare libmemcached `get`",
    "dogpile": "dogpile.cache",
    "unlocked": "No lock",
    "classic": "Classic recipe",
    "laravel": "Laravel lock",
    "symfony": "Symfony Cache",
}


class Contender:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self._process = process

    def order(self, verb: str, key: str, number: int) -> None:
        print(verb, key, number, file=self._process.stdin, flush=True)

    def line(self) -> str:
        line = self._process.stdout.readline() if self._process.stdout else ""
        if not line:
            raise RuntimeError(f"A contender ended early: {self._process.args!r}")
        return line

    def answer(self) -> list[int]:
        return [int(word) for word in self.line().split()]


def _program(name: str) -> list[str]:
    if name in ("herdlock", "herdlock-seldom", "hiredis", "libmemcached"):
        return [str(BENCH_CLIENT)]
    if name == "dogpile":
        return [sys.executable, str(HERE / "dogpile_contender.py")]
    return ["php", str(HERE / "contender.php")]


@contextmanager
def contenders(names: list[str], server: Server) -> Iterator[list[Contender]]:
    """One connected process for each name."""
    with ExitStack() as stack:
        hosts = [stack.enter_context(tempfile.TemporaryDirectory()) for _ in range(HOSTS)]
        started = []
        for index, name in enumerate(names):
            command = [*_program(name), name, server.url, hosts[index % HOSTS]]
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            started.append(Contender(stack.enter_context(process)))
        for contender in started:
            contender.line()
        yield started

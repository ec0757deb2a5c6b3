"""A private redis-server or memcached, and its own count of what it was asked."""

import os
import re
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path


@dataclass(frozen=True)
class Server:
    kind: str
    port: int
    pid: int = 0

    @property
    def url(self) -> str:
        return f"{self.kind}://127.0.0.1:{self.port}"

    def figures(self) -> dict[str, int]:
        request = b"INFO stats\r\nQUIT\r\n" if self.kind == "redis" else b"stats\r\nquit\r\n"
        with socket.create_connection(("127.0.0.1", self.port)) as connection:
            connection.sendall(request)
            reply = connection.makefile().read()
        return {name: int(number) for name, number in re.findall(r"(\w+)[: ](\d+)$", reply, re.MULTILINE)}

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def commands(self) -> int:
        """Redis also counts the commands inside a script."""
        names = ["total_commands_processed", "cmd_get", "cmd_set", "cmd_touch", "delete_hits", "delete_misses"]
        figures = self.figures()
        return sum(figures.get(name, 0) for name in names)

    def round_trips(self) -> int:
        return self.figures()["total_reads_processed" if self.kind == "redis" else "cmd_get"]

    def connections(self) -> int:
        """All that were ever made, including the one that asks."""
        return self.figures()["total_connections_received" if self.kind == "redis" else "total_connections"]


@contextmanager
def private_server(kind: str, *options: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        server = Server(kind, probe.getsockname()[1])
    if kind == "redis":
        command = ["redis-server", "--bind", "127.0.0.1", "--save", "", "--port", str(server.port)]
    else:
        command = ["memcached", "-l", "127.0.0.1", "-u", "nobody", "-p", str(server.port)]
    with subprocess.Popen([*command, *options], stdout=subprocess.DEVNULL) as process:
        try:
            while not _answers(server):
                if process.poll() is not None:
                    raise RuntimeError(f"{command[0]} did not start.")
                time.sleep(0.01)
            yield replace(server, pid=process.pid)
        finally:
            process.kill()


def _answers(server: Server) -> bool:
    try:
        return bool(server.figures())
    except ConnectionError:
        return False

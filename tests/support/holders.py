"""Takes locks as a Python application does, and holds them until standard input ends.

Arguments: redis|memcached, port, dogpile|dogpile-waiter|redis-py, the name of the key or lock.
Prints "held" once it has the lock. A dogpile.cache caller ends by printing the value.
"""
import sys

import redis  # type: ignore[import]
from dogpile.cache import make_region


def hold() -> str:
    print("held", flush=True)
    sys.stdin.read()
    return "built by the holder"


def main() -> None:
    server, port, library, name = sys.argv[1:5]
    if library == "redis-py":
        with redis.Redis(port=int(port)).lock(name):
            hold()
        return
    if server == "redis":
        backend, arguments = "redis", {"host": "127.0.0.1", "port": int(port), "distributed_lock": True}
    else:
        backend, arguments = "pylibmc", {"url": [f"127.0.0.1:{port}"], "distributed_lock": True}
    region = make_region().configure(f"dogpile.cache.{backend}", arguments=arguments)
    print(region.get_or_create(name, hold if library == "dogpile" else lambda: "built by the waiter"), flush=True)


main()

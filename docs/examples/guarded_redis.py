"""A read-through that joins in Herdlock's protocol on Redis. Copy all above ask_origin() into your application.

    herdlockctl grade -- python3 guarded_redis.py
"""

import os
import secrets
import socket
import time
import urllib.parse
import urllib.request
from collections.abc import Callable
from typing import cast

from redis import Redis  # type: ignore[import]

# One step, so that a holder whose lease has ended can neither store nor remove another's lock.
FINISH = """if redis.call('GET', KEYS[1]) == ARGV[1] then
    if ARGV[2] then redis.call('SET', KEYS[2], ARGV[2], 'PX', ARGV[3]) end
    redis.call('DEL', KEYS[1])
    redis.pcall('PUBLISH', 'herdlock:' .. KEYS[1], '') end"""


def new_token(lease: int) -> bytes:
    host = urllib.parse.quote(socket.gethostname())
    return (
        f"herdlock/1 token={secrets.token_hex(16)} host={host} pid={os.getpid()}"
        f" at={int(time.time() * 1000)} lease={lease} state=held renews=no"
    ).encode()


def herdlock_fetch(
    redis: Redis, key: str, generate: Callable[[], bytes], ttl: int = 600_000, lease: int = 20_000
) -> bytes:
    """The TTL and the lease are in milliseconds. If Redis is down, this raises a RedisError.

    The lock is not renewed, so give it a lease of at least twice the longest generation.
    """
    # Long enough for a dead holder's lease to end.
    deadline = time.monotonic() + lease / 1000 + 10
    value: bytes | None
    while (value := redis.get(key)) is None:
        token = new_token(lease)
        # The lock gets its expiry in the same command, so a crash cannot leave it for ever.
        if redis.set(f"lock:{key}", token, nx=True, px=lease):
            result: list[bytes | int] = []
            try:
                # Another holder may have finished between our read and our lock.
                if (value := redis.get(key)) is None:
                    value = generate()
                    result = [value, ttl]
                return value
            finally:
                # Also if the generator raises. Then nothing is stored.
                redis.eval(FINISH, 2, f"lock:{key}", key, token, *result)
        if time.monotonic() > deadline:
            raise TimeoutError(f"{key} is still locked.")
        time.sleep(0.05)
    return cast(bytes, value)


def ask_origin() -> bytes:
    with urllib.request.urlopen(os.environ["HERDLOCK_LAB_ORIGIN"], timeout=60) as response:
        return bytes(response.read())


if __name__ == "__main__":
    host, port = os.environ["HERDLOCK_LAB_HOST"], int(os.environ["HERDLOCK_LAB_PORT"])
    redis = Redis(host, port, socket_timeout=2)
    ttl = 1000 * int(os.environ["HERDLOCK_TTL"])
    print(herdlock_fetch(redis, os.environ["HERDLOCK_KEY"], ask_origin, ttl).decode())

"""A read-through that joins in Herdlock's protocol on memcached. Copy all above ask_origin() into your application.

    herdlockctl grade --backend memcached -- python3 guarded_memcached.py
"""

import math
import os
import secrets
import socket
import time
import urllib.parse
import urllib.request
from collections.abc import Callable
from typing import cast

from pymemcache import Client


def new_token(lease: int) -> bytes:
    host = urllib.parse.quote(socket.gethostname())
    return (
        f"herdlock/1 token={secrets.token_hex(16)} host={host} pid={os.getpid()}"
        f" at={int(time.time() * 1000)} lease={lease} state=held renews=no"
    ).encode()


def touch_lock(cache: Client, lock: str, token: bytes, seconds: int) -> bool:
    """Gives the lock a new expiry, but only while it still holds our token. A negative one removes it."""
    held, cas = cache.gets(lock)
    return bool(held == token and cache.cas(lock, token, cas, expire=seconds, noreply=False))


def herdlock_fetch(
    cache: Client, key: str, generate: Callable[[], bytes], ttl: int = 600_000, lease: int = 20_000
) -> bytes:
    """The TTL and the lease are in milliseconds, and at most 30 days. If memcached is down, this raises.

    The lock is not renewed while the generator runs, so give it a lease of at least twice the longest generation.
    """
    seconds = math.ceil(lease / 1000)
    # Long enough for a dead holder's lease to end.
    deadline = time.monotonic() + seconds + 10
    value: bytes | None
    while (value := cache.get(key)) is None:
        token = new_token(lease)
        # The lock gets its expiry in the same command. Without a reply, add() would always claim success.
        if cache.add(f"lock:{key}", token, expire=seconds, noreply=False):
            try:
                # Another holder may have finished between our read and our lock.
                if (value := cache.get(key)) is None:
                    value = generate()
                    # Only while the lock is ours, and by add(), which never overwrites a newer value.
                    if touch_lock(cache, f"lock:{key}", token, seconds):
                        cache.add(key, value, expire=math.ceil(ttl / 1000), noreply=False)
                return value
            finally:
                # Also if the generator raises. Then nothing is stored.
                touch_lock(cache, f"lock:{key}", token, -1)
        if time.monotonic() > deadline:
            raise TimeoutError(f"{key} is still locked.")
        time.sleep(0.05)
    return cast(bytes, value)


def ask_origin() -> bytes:
    with urllib.request.urlopen(os.environ["HERDLOCK_LAB_ORIGIN"], timeout=60) as response:
        return bytes(response.read())


if __name__ == "__main__":
    host, port = os.environ["HERDLOCK_LAB_HOST"], int(os.environ["HERDLOCK_LAB_PORT"])
    cache = Client((host, port), connect_timeout=2, timeout=2)
    ttl = 1000 * int(os.environ["HERDLOCK_TTL"])
    print(herdlock_fetch(cache, os.environ["HERDLOCK_KEY"], ask_origin, ttl).decode())

"""A starter with no safeguard at all. Grade it, and then add one safeguard at a time:

    herdlockctl grade --backend memcached -- python3 naive_memcached.py
"""

import os
import urllib.request
from collections.abc import Callable

from pymemcache import Client


def fetch(cache: Client, key: str, generate: Callable[[], bytes], ttl: int) -> bytes:
    value: bytes | None = cache.get(key)
    if value is None:
        value = generate()
        cache.set(key, value, expire=ttl, noreply=False)
    return value


def ask_origin() -> bytes:
    with urllib.request.urlopen(os.environ["HERDLOCK_LAB_ORIGIN"], timeout=60) as response:
        return bytes(response.read())


if __name__ == "__main__":
    host, port = os.environ["HERDLOCK_LAB_HOST"], int(os.environ["HERDLOCK_LAB_PORT"])
    cache = Client((host, port))
    print(fetch(cache, os.environ["HERDLOCK_KEY"], ask_origin, int(os.environ["HERDLOCK_TTL"])).decode())

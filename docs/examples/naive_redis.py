"""A starter with no safeguard at all. Grade it, and then add one safeguard at a time:

    herdlockctl grade -- python3 naive_redis.py
"""

import os
import urllib.request
from collections.abc import Callable

from redis import Redis  # type: ignore[import]


def fetch(redis: Redis, key: str, generate: Callable[[], bytes], ttl: int) -> bytes:
    value: bytes | None = redis.get(key)
    if value is None:
        value = generate()
        redis.set(key, value, ex=ttl)
    return value


def ask_origin() -> bytes:
    with urllib.request.urlopen(os.environ["HERDLOCK_LAB_ORIGIN"], timeout=60) as response:
        return bytes(response.read())


if __name__ == "__main__":
    host, port = os.environ["HERDLOCK_LAB_HOST"], int(os.environ["HERDLOCK_LAB_PORT"])
    redis = Redis(host, port)
    print(fetch(redis, os.environ["HERDLOCK_KEY"], ask_origin, int(os.environ["HERDLOCK_TTL"])).decode())

"""dogpile.cache on Redis with its distributed lock. An argument gives the lock an expiry, in seconds."""

import os
import sys
import urllib.request

from dogpile.cache import make_region


def ask_origin() -> bytes:
    with urllib.request.urlopen(os.environ["HERDLOCK_LAB_ORIGIN"]) as response:
        return bytes(response.read())


if __name__ == "__main__":
    arguments = {
        "host": os.environ["HERDLOCK_LAB_HOST"],
        "port": int(os.environ["HERDLOCK_LAB_PORT"]),
        "distributed_lock": True,
        "thread_local_lock": False,
        "lock_timeout": int(sys.argv[1]) if sys.argv[1:] else None,
    }
    region = make_region()
    region.configure("dogpile.cache.redis", expiration_time=int(os.environ["HERDLOCK_TTL"]), arguments=arguments)
    print(region.get_or_create(os.environ["HERDLOCK_KEY"], ask_origin).decode())

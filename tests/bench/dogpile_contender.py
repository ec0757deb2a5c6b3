"""dogpile.cache with its distributed lock, obeying the orders that contenders.py describes."""

import sys
import time
from urllib.parse import urlsplit

from dogpile.cache import make_region

VALUE = "v" * 100


def main() -> None:
    url = urlsplit(sys.argv[2])
    region = make_region()
    if url.scheme == "redis":
        arguments = {"url": url.geturl(), "distributed_lock": True, "thread_local_lock": False}
        region.configure("dogpile.cache.redis", expiration_time=600, arguments=arguments)
    else:
        arguments = {"url": [url.netloc], "distributed_lock": True}
        region.configure("dogpile.cache.pylibmc", expiration_time=600, arguments=arguments)
    origin_ended = 0

    def origin() -> str:
        nonlocal origin_ended
        time.sleep(0.3)
        origin_ended = time.monotonic_ns()
        return VALUE

    def read(key: str) -> None:
        if region.get_or_create(key, origin) != VALUE:
            raise RuntimeError("The value did not come back.")

    region.get("connect")
    print("ready", flush=True)
    for order, key, number in map(str.split, sys.stdin):
        started = time.monotonic_ns()
        if order == "cold":
            time.sleep(max(int(number) - started, 0) / 1e9)
            read(key)
            print(time.monotonic_ns(), origin_ended, 0, flush=True)
        else:
            for _ in range(int(number)):
                read(key)
            print(time.monotonic_ns() - started, flush=True)


if __name__ == "__main__":
    main()

"""Writes or reads one value through a real Python library.

Arguments: redis|memcached PORT LIBRARY KEY, then "set" and a text, or "get", which prints the text that it reads.
"""

import json
import sys
from typing import Any, Callable

SERVER, PORT, LIBRARY, KEY, VERB = sys.argv[1:6]
ADDRESS = f"127.0.0.1:{PORT}"

Store = tuple[Callable[[str], object], Callable[[], str]]


def client() -> Any:
    if SERVER == "redis":
        import redis  # type: ignore[import]

        return redis.Redis(port=int(PORT))
    import pylibmc

    return pylibmc.Client([ADDRESS])


def of_bytes(dump: Callable[[str], bytes], load: Callable[[bytes], str]) -> Store:
    cache = client()
    return (lambda text: cache.set(KEY, dump(text))), (lambda: load(cache.get(KEY)))


def of_objects(cache: Any) -> Store:
    return (lambda text: cache.set(KEY, {"text": text})), (lambda: str(cache.get(KEY)["text"]))


def dogpile() -> Store:
    from dogpile.cache import make_region

    backend = "dogpile.cache.redis" if SERVER == "redis" else "dogpile.cache.pylibmc"
    url = f"redis://{ADDRESS}" if SERVER == "redis" else [ADDRESS]
    return of_objects(make_region().configure(backend, arguments={"url": url}))


def flask() -> Store:
    from flask_caching import backends

    if SERVER == "redis":
        return of_objects(backends.RedisCache(port=int(PORT)))
    return of_objects(backends.MemcachedCache([ADDRESS]))


def pymemcache() -> Store:
    from pymemcache import Client, serde

    return of_objects(Client(ADDRESS, serde=serde.pickle_serde, default_noreply=False))


def compressed() -> Store:
    cache = client()
    return (
        lambda text: cache.set(KEY, {"text": text, "padding": "x" * 2000}, min_compress_len=100),
        lambda: str(cache.get(KEY)["text"]),
    )


def packed() -> Store:
    import msgpack

    return of_bytes(lambda text: bytes(msgpack.packb({"text": text})), lambda data: str(msgpack.unpackb(data)["text"]))


def protobuf() -> Store:
    from google.protobuf.wrappers_pb2 import StringValue  # type: ignore[import]

    return of_bytes(
        lambda text: bytes(StringValue(value=text).SerializeToString()),
        lambda data: str(StringValue.FromString(data).value),
    )


def plain_json() -> Store:
    return of_bytes(lambda text: json.dumps({"text": text}).encode(), lambda data: str(json.loads(data)["text"]))


LIBRARIES = {
    "dogpile": dogpile,
    "flask": flask,
    "pymemcache": pymemcache,
    "compressed": compressed,
    "msgpack": packed,
    "protobuf": protobuf,
    "json": plain_json,
}
write, read = LIBRARIES[LIBRARY]()
if VERB == "set":
    write(sys.argv[6])
else:
    print(read(), end="")

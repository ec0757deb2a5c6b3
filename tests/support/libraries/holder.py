"""Takes a lock through a real Python library. Arguments: redis|memcached PORT LIBRARY hold|wait.

Prints "waiting" if the lock is refused, and keeps trying. With the lock, hold prints "held" and keeps it until
standard input ends, while wait prints "acquired". Both then release it.

Each function imports its own library, so that a start pays for just one.
"""
import functools
import hashlib
import sys
import threading
import time
import uuid
from typing import Any, Callable

HOST = "127.0.0.1"
HOUR = 3600
SERVER, PORT, LIBRARY, MODE = sys.argv[1:]


@functools.cache
def say_once(line: str) -> None:
    print(line, flush=True)


def work() -> None:
    """What the application does under the lock."""
    say_once({"hold": "held", "wait": "acquired"}[MODE])
    if MODE == "hold":
        sys.stdin.read()


def retry(take: Callable[[], object]) -> None:
    while not take():
        say_once("waiting")
        time.sleep(0.05)


def work_under(lock: Any) -> None:
    if not lock.acquire(blocking=False):
        say_once("waiting")
        lock.acquire()
    work()
    lock.release()


def build_through(cached: Callable[[Callable[[], str]], object]) -> None:
    """Works under a lock that guards the building of a cached value."""
    def build() -> str:
        work()
        return "sales by month"

    cached(build)
    # A waiter builds nothing if the holder finished normally, yet its wait is over all the same.
    if MODE == "wait":
        say_once("acquired")


def start_django(**options: object) -> None:
    import django
    from django.conf import settings

    settings.configure(**options)
    django.setup()


def django_cache() -> Any:
    from django.core.cache import caches

    backend, location = {
        "redis": ("django_redis.cache.RedisCache", f"redis://{HOST}:{PORT}/0"),
        "memcached": ("django.core.cache.backends.memcached.PyLibMCCache", f"{HOST}:{PORT}"),
    }[SERVER]
    start_django(CACHES={"default": {"BACKEND": backend, "LOCATION": location}})
    return caches["default"]


def redis_client() -> Any:
    from redis import Redis  # type: ignore[import]

    return Redis(HOST, int(PORT))


def dogpile() -> None:
    from dogpile.cache import make_region

    backend, url = {"redis": ("redis", f"redis://{HOST}:{PORT}/0"), "memcached": ("pylibmc", f"{HOST}:{PORT}")}[SERVER]
    # Without thread_local_lock=False the Redis backend warns.
    arguments = {"url": url, "distributed_lock": True, "thread_local_lock": False}
    region = make_region().configure(f"dogpile.cache.{backend}", arguments=arguments)
    # get_or_create() blocks without a sign, so its mutex is tried first.
    mutex = region.backend.get_mutex("report")
    if mutex.acquire(wait=False):
        mutex.release()
    else:
        say_once("waiting")
    build_through(lambda build: region.get_or_create("report", build))


def redis_py() -> None:
    work_under(redis_client().lock("job:nightly"))


def django_redis() -> None:
    work_under(django_cache().lock("reindex"))


def celery_cookbook() -> None:
    cache = django_cache()
    name = "feed-lock-" + hashlib.md5(b"https://example.com/feed").hexdigest()
    # The recipe stores the id of the Celery app, which is a UUID as text.
    retry(lambda: cache.add(name, str(uuid.uuid4()), HOUR))
    work()
    cache.delete(name)


def rq() -> None:
    from rq.scheduler import RQScheduler

    # At its default level it logs to standard output.
    scheduler = RQScheduler(["default"], redis_client(), logging_level="ERROR")
    retry(scheduler.acquire_locks)

    def work_and_stop() -> None:
        work()
        scheduler.request_stop()

    # Not scheduler.start(): its child process would go on renewing the lock after this one was killed.
    threading.Thread(target=work_and_stop, daemon=True).start()
    scheduler.work()


def cacheops() -> None:
    start_django(
        INSTALLED_APPS=["django.contrib.contenttypes", "cacheops"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
        CACHEOPS_REDIS=f"redis://{HOST}:{PORT}/0",
        CACHEOPS={"contenttypes.*": {"timeout": HOUR}},
    )
    from cacheops import cached_as
    from cacheops.redis import CacheopsRedis
    from django.contrib.contenttypes.models import ContentType

    block = CacheopsRedis.brpoplpush

    def announce_and_block(*arguments: object, **options: object) -> object:
        say_once("waiting")
        return block(*arguments, **options)

    CacheopsRedis.brpoplpush = announce_and_block
    # Any model will do: it only says what invalidates the value, and is never queried.
    build_through(lambda build: cached_as(ContentType, lock=True)(build)())


{
    "dogpile": dogpile,
    "redis-py": redis_py,
    "django-redis": django_redis,
    "celery-cookbook": celery_cookbook,
    "rq": rq,
    "cacheops": cacheops,
}[LIBRARY]()

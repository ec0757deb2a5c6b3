"""As herd.php, with redis-py and pymemcache."""

import json
import sys

import pymemcache
import redis  # type: ignore[import]

kind, host, port, key = sys.argv[1:]
cache = redis.Redis(host, int(port)) if kind == "redis" else pymemcache.Client((host, int(port)), default_noreply=False)

if cache.get(key) is not None:
    print("hit")
    sys.exit()
print("missed", flush=True)
sys.stdin.readline()
cache.set(key, json.dumps({"items": [1, 2, 3]}), 600)
print("stored", flush=True)
sys.stdin.readline()

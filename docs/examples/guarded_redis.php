<?php

// A read-through that joins in Herdlock's protocol on Redis. Copy herdlock_fetch() into your application.
//     herdlockctl grade -- php guarded_redis.php

declare(strict_types=1);

/**
 * The TTL and the lease are in milliseconds. The lock is not renewed, so give it a lease of at least twice
 * the longest generation. If Redis is down, this throws a RedisException.
 */
function herdlock_fetch(Redis $redis, string $key, callable $generate, int $ttl = 600_000, int $lease = 20_000): string
{
    // By a script, because set() would pass the token through the connection's serializer.
    $take = "return redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2])";
    // One step, so that a holder whose lease has ended can neither store nor remove another's lock.
    $finish = "if redis.call('GET', KEYS[1]) == ARGV[1] then
        if ARGV[2] then redis.call('SET', KEYS[2], ARGV[2], 'PX', ARGV[3]) end
        redis.call('DEL', KEYS[1])
        redis.pcall('PUBLISH', 'herdlock:' .. KEYS[1], '') end";
    // Long enough for a dead holder's lease to end.
    $deadline = microtime(true) + $lease / 1000 + 10;
    while (($value = $redis->get($key)) === false) {
        $token = sprintf(
            'herdlock/1 token=%s host=%s pid=%d at=%d lease=%d state=held renews=no',
            bin2hex(random_bytes(16)),
            rawurlencode(gethostname()),
            getmypid(),
            time() * 1000,
            $lease
        );
        // The lock gets its expiry in the same command, so a crash cannot leave it for ever.
        if ($redis->eval($take, ["lock:$key", $token, $lease], 1)) {
            $result = [];
            try {
                // Another holder may have finished between our read and our lock.
                $value = $redis->get($key);
                if ($value === false) {
                    $value = $generate();
                    $result = [$redis->_pack($value), $ttl];
                }
                return $value;
            } finally {
                // Also if the generator throws. Then nothing is stored.
                $redis->eval($finish, ["lock:$key", $key, $token, ...$result], 2);
            }
        }
        if (microtime(true) > $deadline) {
            throw new RuntimeException("$key is still locked.");
        }
        usleep(50_000);
    }
    return $value;
}

function ask_origin(): string
{
    $body = @file_get_contents(getenv('HERDLOCK_LAB_ORIGIN'));
    return $body === false ? throw new RuntimeException('The origin has failed.') : $body;
}

if (realpath($_SERVER['SCRIPT_FILENAME']) === __FILE__) {
    $redis = new Redis();
    $redis->connect(getenv('HERDLOCK_LAB_HOST'), (int) getenv('HERDLOCK_LAB_PORT'), 2, null, 0, 2);
    echo herdlock_fetch($redis, getenv('HERDLOCK_KEY'), ask_origin(...), 1000 * (int) getenv('HERDLOCK_TTL'));
}

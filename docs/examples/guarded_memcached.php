<?php

// A read-through that joins in Herdlock's protocol on memcached. Copy both herdlock_ functions into your application.
//     herdlockctl grade --backend memcached -- php guarded_memcached.php

declare(strict_types=1);

/** Gives the lock a new expiry, but only while it still holds our token. */
function herdlock_touch(Memcached $cache, string $lock, string $token, int $expiry): bool
{
    $held = $cache->get($lock, null, Memcached::GET_EXTENDED);
    return $held !== false && $held['value'] === $token && $cache->cas($held['cas'], $lock, $token, $expiry);
}

/**
 * The TTL and the lease are in milliseconds, and at most 30 days. The lock is not renewed while the generator runs,
 * so give it a lease of at least twice the longest generation. If memcached is down, this throws.
 */
function herdlock_fetch(
    Memcached $cache,
    string $key,
    callable $generate,
    int $ttl = 600_000,
    int $lease = 20_000
): string {
    // memcached takes more than 30 days for a date, and this one lies in 1970.
    $alreadyOver = 30 * 24 * 3600 + 1;
    $seconds = (int) ceil($lease / 1000);
    // Long enough for a dead holder's lease to end.
    $deadline = microtime(true) + $seconds + 10;
    while (($value = $cache->get($key)) === false) {
        // An outage must not be taken for a miss, or for another's lock.
        if ($cache->getResultCode() !== Memcached::RES_NOTFOUND) {
            throw new RuntimeException('memcached has failed: ' . $cache->getResultMessage());
        }
        $token = sprintf(
            'herdlock/1 token=%s host=%s pid=%d at=%d lease=%d state=held renews=no',
            bin2hex(random_bytes(16)),
            rawurlencode(gethostname()),
            getmypid(),
            time() * 1000,
            $lease
        );
        // The lock gets its expiry in the same command, so a crash cannot leave it for ever.
        if ($cache->add("lock:$key", $token, $seconds)) {
            try {
                // Another holder may have finished between our read and our lock.
                $value = $cache->get($key);
                if ($value === false) {
                    $value = $generate();
                    // Only while the lock is ours, and by add(), which never overwrites a newer value.
                    if (herdlock_touch($cache, "lock:$key", $token, $seconds)) {
                        $cache->add($key, $value, (int) ceil($ttl / 1000));
                    }
                }
                return $value;
            } finally {
                // Also if the generator throws. Then nothing is stored.
                herdlock_touch($cache, "lock:$key", $token, $alreadyOver);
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
    $cache = new Memcached();
    $cache->addServer(getenv('HERDLOCK_LAB_HOST'), (int) getenv('HERDLOCK_LAB_PORT'));
    echo herdlock_fetch($cache, getenv('HERDLOCK_KEY'), ask_origin(...), 1000 * (int) getenv('HERDLOCK_TTL'));
}

<?php

// A starter with no safeguard at all. Grade it, and then add one safeguard at a time:
//     herdlockctl grade --backend memcached -- php naive_memcached.php

declare(strict_types=1);

function fetch(Memcached $cache, string $key, callable $generate, int $ttl): string
{
    $value = $cache->get($key);
    if ($value === false) {
        $value = $generate();
        $cache->set($key, $value, $ttl);
    }
    return $value;
}

function ask_origin(): string
{
    $body = @file_get_contents(getenv('HERDLOCK_LAB_ORIGIN'));
    return $body === false ? throw new RuntimeException('The origin has failed.') : $body;
}

$cache = new Memcached();
$cache->addServer(getenv('HERDLOCK_LAB_HOST'), (int) getenv('HERDLOCK_LAB_PORT'));
echo fetch($cache, getenv('HERDLOCK_KEY'), ask_origin(...), (int) getenv('HERDLOCK_TTL'));

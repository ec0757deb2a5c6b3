<?php

// A starter with no safeguard at all. Grade it, and then add one safeguard at a time:
//     herdlockctl grade -- php naive_redis.php

declare(strict_types=1);

function fetch(Redis $redis, string $key, callable $generate, int $ttl): string
{
    $value = $redis->get($key);
    if ($value === false) {
        $value = $generate();
        $redis->setex($key, $ttl, $value);
    }
    return $value;
}

function ask_origin(): string
{
    $body = @file_get_contents(getenv('HERDLOCK_LAB_ORIGIN'));
    return $body === false ? throw new RuntimeException('The origin has failed.') : $body;
}

$redis = new Redis();
$redis->connect(getenv('HERDLOCK_LAB_HOST'), (int) getenv('HERDLOCK_LAB_PORT'));
echo fetch($redis, getenv('HERDLOCK_KEY'), ask_origin(...), (int) getenv('HERDLOCK_TTL'));

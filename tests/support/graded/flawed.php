<?php

// A client for Redis that has every safeguard but the one that its argument names. Its lease is short and
// is renewed while it waits for the origin, so that a grading does not take long.

declare(strict_types=1);

function ask_origin(callable $meanwhile): array
{
    $url = parse_url(getenv('HERDLOCK_LAB_ORIGIN'));
    $stream = stream_socket_client("tcp://{$url['host']}:{$url['port']}");
    fwrite($stream, "GET {$url['path']} HTTP/1.0\r\n\r\n");
    do {
        $meanwhile();
        [$ready, $none] = [[$stream], null];
    } while (!@stream_select($ready, $none, $none, 0, 300_000));
    [$head, $body] = explode("\r\n\r\n", stream_get_contents($stream), 2);
    return [str_contains($head, ' 200 '), $body];
}

function connect(bool $triesForEver): Redis
{
    for (;; usleep(200_000)) {
        try {
            $redis = new Redis();
            $redis->connect(getenv('HERDLOCK_LAB_HOST'), (int) getenv('HERDLOCK_LAB_PORT'));
            return $redis;
        } catch (RedisException $error) {
            $triesForEver || throw $error;
        }
    }
}

function fetch(string $lacks, string $key, int $ttl): string
{
    $redis = connect($lacks === 'giving-up');
    $token = bin2hex(random_bytes(8));
    $lease = $lacks === 'lease' ? 3600 : 3;
    $ifOurs = fn (string $script, array $arguments = []) => $redis->eval(
        "if redis.call('GET', KEYS[1]) == ARGV[1] then $script end",
        ["lock:$key", $key, $token, ...$arguments],
        2
    );
    $renew = fn (int $seconds) => $ifOurs("redis.call('EXPIRE', KEYS[1], $seconds)");
    for (; ($value = $redis->get($key)) === false; usleep(50_000)) {
        if ($lacks !== 'lock' && !$redis->set("lock:$key", $token, ['nx', 'ex' => $lease])) {
            continue;
        }
        if (($value = $redis->get($key)) === false) {
            [$isGood, $value] = ask_origin(fn () => $lacks === 'renewal' || $renew($lease));
            if (!$isGood && $lacks !== 'error-check') {
                $renew($lacks === 'release' ? 30 : 0);
                throw new RuntimeException('The origin has failed.');
            }
            $seconds = $lacks === 'ttl' ? 3600 : $ttl;
            if ($lacks === 'fence' || $lacks === 'lock') {
                $redis->setex($key, $seconds, $value);
            } else {
                $ifOurs("redis.call('SETEX', KEYS[2], $seconds, ARGV[2])", [$value]);
            }
        }
        $renew(0);
        break;
    }
    return $value;
}

echo fetch($argv[1], getenv('HERDLOCK_KEY'), (int) getenv('HERDLOCK_TTL'));

<?php

// Laravel's lock and Symfony Cache on Redis, as their manuals use them. The argument is laravel or symfony.

declare(strict_types=1);

function ask_origin(): string
{
    $body = @file_get_contents(getenv('HERDLOCK_LAB_ORIGIN'));
    return $body === false ? throw new RuntimeException('The origin has failed.') : $body;
}

function with_laravel(string $host, int $port, string $key, int $ttl): string
{
    require 'Illuminate/Cache/autoload.php';
    require 'Illuminate/Redis/autoload.php';
    $manager = new Illuminate\Redis\RedisManager(null, 'phpredis', ['default' => ['host' => $host, 'port' => $port]]);
    $cache = new Illuminate\Cache\Repository(new Illuminate\Cache\RedisStore($manager));
    return $cache->get($key)
        ?? $cache->lock("lock:$key", 20)->block(30, fn () => $cache->remember($key, $ttl, ask_origin(...)));
}

function with_symfony(string $host, int $port, string $key, int $ttl): string
{
    require 'Symfony/Component/Cache/autoload.php';
    $redis = new Redis();
    $redis->connect($host, $port);
    // Its lock is a file. Each copy stands for a host of its own, so each has its own file.
    $file = tmpfile();
    Symfony\Component\Cache\LockRegistry::setFiles([stream_get_meta_data($file)['uri']]);
    $cache = new Symfony\Component\Cache\Adapter\RedisAdapter($redis, '', $ttl);
    $cache->setCallbackWrapper(Symfony\Component\Cache\LockRegistry::compute(...));
    return $cache->get($key, fn () => ask_origin());
}

echo ($argv[1] === 'laravel' ? with_laravel(...) : with_symfony(...))(
    getenv('HERDLOCK_LAB_HOST'),
    (int) getenv('HERDLOCK_LAB_PORT'),
    getenv('HERDLOCK_KEY'),
    (int) getenv('HERDLOCK_TTL')
);

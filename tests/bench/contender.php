<?php
// PHP's ways to guard a key on Redis, obeying the orders that contenders.py describes.
// Arguments: unlocked|classic|laravel|symfony, the URL, and a directory that stands for this host.
[, $name, $url, $hostDirectory] = $argv;
$value = str_repeat('v', 100);
$originEnded = 0;
$origin = function () use ($value, &$originEnded) {
    usleep(300_000);
    $originEnded = hrtime(true);
    return $value;
};
$redis = new Redis();
$redis->connect(parse_url($url, PHP_URL_HOST), parse_url($url, PHP_URL_PORT));

function unlocked(Redis $redis, Closure $origin): Closure
{
    return function ($key) use ($redis, $origin) {
        if (($found = $redis->get($key)) === false) {
            $redis->setex($key, 600, $found = $origin());
        }
        return $found;
    };
}

function classic(Redis $redis, Closure $origin): Closure
{
    return function ($key) use ($redis, $origin) {
        $found = $redis->get($key);
        if (($found === false || $redis->ttl($key) <= 100) && $redis->setnx("lock:$key", 1)) {
            $redis->expire("lock:$key", 20);
            $redis->setex($key, 600, $found = $origin());
        }
        for (; $found === false; $found = $redis->get($key)) {
            usleep(500_000);
        }
        return $found;
    };
}

function laravel(string $url, Closure $origin): Closure
{
    require 'Illuminate/Cache/autoload.php';
    require 'Illuminate/Redis/autoload.php';
    $server = ['host' => parse_url($url, PHP_URL_HOST), 'port' => parse_url($url, PHP_URL_PORT)];
    $manager = new Illuminate\Redis\RedisManager(null, 'phpredis', ['default' => $server]);
    $cache = new Illuminate\Cache\Repository(new Illuminate\Cache\RedisStore($manager));
    $cache->get('connect');
    return fn ($key) => $cache->get($key)
        ?? $cache->lock("lock:$key", 20)->block(30, fn () => $cache->remember($key, 600, $origin));
}

function symfony(Redis $redis, Closure $origin, string $hostDirectory): Closure
{
    require 'Symfony/Component/Cache/autoload.php';
    // Its lock is a file, so each host has its own. On the command line it is off unless asked for.
    touch("$hostDirectory/lock");
    Symfony\Component\Cache\LockRegistry::setFiles(["$hostDirectory/lock"]);
    $cache = new Symfony\Component\Cache\Adapter\RedisAdapter($redis, '', 600);
    $cache->setCallbackWrapper(Symfony\Component\Cache\LockRegistry::compute(...));
    $cache->getItem('connect');
    return fn ($key) => $cache->get($key, $origin);
}

$read = match ($name) {
    'unlocked' => unlocked($redis, $origin),
    'classic' => classic($redis, $origin),
    'laravel' => laravel($url, $origin),
    'symfony' => symfony($redis, $origin, $hostDirectory),
};
echo "ready\n";
while (($line = fgets(STDIN)) !== false) {
    [$order, $key, $number] = explode(' ', rtrim($line));
    $isCold = $order === 'cold';
    usleep($isCold ? intdiv(max($number - hrtime(true), 0), 1000) : 0);
    $started = hrtime(true);
    for ($left = $isCold ? 1 : (int) $number; $left > 0; --$left) {
        $read($key) === $value || throw new RuntimeException('The value did not come back.');
    }
    echo $isCold ? hrtime(true) . " $originEnded 0\n" : hrtime(true) - $started . "\n";
}

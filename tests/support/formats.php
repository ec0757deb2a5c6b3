<?php
// Reads and writes one key as a PHP application does.
// Arguments: redis|memcached, port, plain|laravel|zlib|fastlz, key, then "set" or "get", and a value as JSON.
// "get" prints "same" if the application reads exactly that value.
[, $kind, $port, $client, $key, $verb, $json] = $argv;
$value = json_decode($json, true);

if ($kind === 'memcached') {
    $cache = new Memcached();
    $cache->addServer('127.0.0.1', (int) $port);
    $cache->setOption(Memcached::OPT_SERIALIZER, Memcached::SERIALIZER_PHP);
    if ($client === 'zlib') {
        $cache->setOption(Memcached::OPT_COMPRESSION_TYPE, Memcached::COMPRESSION_ZLIB);
    }
} else {
    $cache = new Redis();
    $cache->connect('127.0.0.1', (int) $port);
    $cache->setOption(Redis::OPT_SERIALIZER, Redis::SERIALIZER_PHP);
}
if ($client === 'laravel') {
    require 'Illuminate/Cache/autoload.php';
    require 'Illuminate/Redis/autoload.php';
    $servers = ['default' => ['host' => '127.0.0.1', 'port' => $port]];
    $cache = new Illuminate\Cache\Repository($kind === 'memcached'
        ? new Illuminate\Cache\MemcachedStore($cache)
        : new Illuminate\Cache\RedisStore(new Illuminate\Redis\RedisManager(null, 'phpredis', $servers)));
}

if ($verb === 'set') {
    exit($cache->set($key, $value, 600) ? 0 : 1);
}
$read = $cache->get($key);
echo $read === $value ? 'same' : var_export($read, true);

<?php

// Writes or reads one value through PHP's own clients. Its arguments are those of values.py.

declare(strict_types=1);

[, $server, $port, $library, $key, $verb] = $argv;

if ($server === 'memcached') {
    $cache = new Memcached();
    $cache->addServer('127.0.0.1', (int) $port);
    $serializer = $library === 'igbinary' ? Memcached::SERIALIZER_IGBINARY : Memcached::SERIALIZER_PHP;
    $cache->setOption(Memcached::OPT_SERIALIZER, $serializer);
} else {
    $cache = new Redis();
    $cache->connect('127.0.0.1', (int) $port);
    $serializers = ['igbinary' => Redis::SERIALIZER_IGBINARY, 'serialize' => Redis::SERIALIZER_PHP];
    $cache->setOption(Redis::OPT_SERIALIZER, $serializers[$library] ?? Redis::SERIALIZER_NONE);
}

if ($verb === 'set') {
    $value = ['text' => $argv[6]];
    $written = match ($library) {
        'json' => json_encode($value),
        'by-hand' => serialize($value),
        default => $value,
    };
    exit($cache->set($key, $written, 600) ? 0 : 1);
}
$read = $cache->get($key);
$value = match ($library) {
    'json' => json_decode($read, true),
    'by-hand' => unserialize($read),
    default => $read,
};
echo $value['text'];

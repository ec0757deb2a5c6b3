<?php
// A page that caches one value with no lock, as PHP applications write it by hand. It says "missed" or "hit",
// and after a miss its origin takes until a line comes in. Arguments: redis|memcached, host, port, key.
[, $kind, $host, $port, $key] = $argv;

if ($kind === 'redis') {
    $cache = new Redis();
    $cache->connect($host, (int) $port);
} else {
    $cache = new Memcached();
    $cache->addServer($host, (int) $port);
}

if ($cache->get($key) !== false) {
    exit("hit\n");
}
echo "missed\n";
fgets(STDIN);
$cache->set($key, serialize(['items' => [1, 2, 3]]), 600);
echo "stored\n";
fgets(STDIN);

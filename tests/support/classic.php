<?php
// The classic lock recipe as PHP applications write it by hand, driven one line at a time:
// "lock KEY", "set KEY VALUE", "array KEY" and "get KEY" each answer with one line of JSON.
// Arguments: redis|memcached, prefix, distribution, then host:port:weight for each node.
[, $kind, $prefix, $distribution] = $argv;
$nodes = array_map(fn ($node) => explode(':', $node), array_slice($argv, 4));

if ($kind === 'redis') {
    $cache = new Redis();
    $cache->connect($nodes[0][0], (int) $nodes[0][1]);
    $cache->setOption(Redis::OPT_PREFIX, $prefix);
    $lock = fn ($key) => $cache->setnx("lock:$key", 1) && $cache->expire("lock:$key", 600);
} else {
    $cache = new Memcached();
    $cache->setOption(Memcached::OPT_PREFIX_KEY, $prefix);
    if ($distribution === 'consistent') {
        $cache->setOption(Memcached::OPT_DISTRIBUTION, Memcached::DISTRIBUTION_CONSISTENT);
    } elseif ($distribution === 'ketama') {
        $cache->setOption(Memcached::OPT_LIBKETAMA_COMPATIBLE, true);
    }
    $cache->addServers($nodes);
    $lock = fn ($key) => $cache->add("lock:$key", 'locked', 600);
}

while (($line = fgets(STDIN)) !== false) {
    [$verb, $key, $value] = explode(' ', rtrim($line)) + [2 => ''];
    echo json_encode(match ($verb) {
        'lock' => $lock($key),
        'set' => $cache->set($key, $value, 600),
        'array' => $cache->set($key, ['a' => 1], 600),
        'get' => $cache->get($key),
    }), "\n";
}

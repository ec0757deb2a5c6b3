<?php
// Takes the locks of a PHP application, prints "held", and keeps them until standard input ends.
// Arguments: redis|memcached, port, the session id.
require 'Illuminate/Bus/autoload.php';
require 'Illuminate/Cache/autoload.php';
require 'Illuminate/Redis/autoload.php';
require 'Symfony/Component/Lock/autoload.php';

[, $kind, $port, $sessionId] = $argv;
ini_set('session.save_handler', $kind);
ini_set('session.save_path', ($kind === 'redis' ? 'tcp://' : '') . "127.0.0.1:$port");
ini_set('redis.session.locking_enabled', '1');
session_id($sessionId);
session_start();
$_SESSION['cart'] = 3;
session_write_close();
session_start();

if ($kind === 'redis') {
    $client = new Redis();
    $client->connect('127.0.0.1', (int) $port);
    $symfony = new Symfony\Component\Lock\Store\RedisStore($client);
    // Laravel's defaults: locks in database 0, and values in 1.
    $server = ['host' => '127.0.0.1', 'port' => $port];
    $manager = new Illuminate\Redis\RedisManager(null, 'phpredis', ['default' => $server, 'cache' => $server + ['database' => 1]]);
    $store = (new Illuminate\Cache\RedisStore($manager, 'shop_cache', 'cache'))->setLockConnection('default');
} else {
    $client = new Memcached();
    $client->addServer('127.0.0.1', (int) $port);
    $symfony = new Symfony\Component\Lock\Store\MemcachedStore($client);
    $store = new Illuminate\Cache\MemcachedStore($client, 'shop_cache');
}

class SyncStock
{
    public $uniqueId = ':17';
}

$cache = new Illuminate\Cache\Repository($store);
$import = (new Symfony\Component\Lock\LockFactory($symfony))->createLock('import.products');
$cache->put('top', 'scarves', 600);
$held = $import->acquire()
    && $cache->lock('invoice:7')->get()
    && (new Illuminate\Bus\UniqueLock($cache))->acquire(new SyncStock())
    // Cache::flexible() came after this Laravel. It takes just this lock.
    && $cache->lock('illuminate:cache:flexible:lock:top')->get();
echo $held ? "held\n" : "refused\n";
stream_get_contents(STDIN);

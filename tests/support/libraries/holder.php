<?php

// Takes a lock through a real PHP library. Arguments: redis|memcached PORT LIBRARY hold|wait.
//
// Prints "waiting" if the lock is refused, and keeps trying. With the lock, hold prints "held" and keeps it until
// standard input ends, while wait prints "acquired". Both then release it.

declare(strict_types=1);

use Illuminate\Bus\UniqueLock;
use Illuminate\Cache;
use Illuminate\Console\Scheduling\CacheEventMutex;
use Illuminate\Console\Scheduling\Event;
use Illuminate\Container\Container;
use Illuminate\Contracts\Cache as Contracts;
use Illuminate\Queue\Middleware\WithoutOverlapping;
use Illuminate\Redis\RedisManager;
use Symfony\Component\Lock;

require_once 'Illuminate/Bus/autoload.php';
require_once 'Illuminate/Cache/autoload.php';
require_once 'Illuminate/Console/autoload.php';
require_once 'Illuminate/Queue/autoload.php';
require_once 'Illuminate/Redis/autoload.php';
require_once 'Symfony/Component/Lock/autoload.php';

const HOST = '127.0.0.1';
const HOUR = 3600;
define('ON_REDIS', ['redis' => true, 'memcached' => false][$argv[1]]);
define('PORT', (int) $argv[2]);
define('HOLDING', ['hold' => true, 'wait' => false][$argv[4]]);

final class SyncStock
{
    // Later Laravels put this colon after the class name by themselves.
    public string $uniqueId = ':17';
}

function say(string $line): void
{
    // After an echo, PHP would refuse to start a session.
    fwrite(STDOUT, "$line\n");
}

/** What the application does under the lock. */
function work(): void
{
    say(HOLDING ? 'held' : 'acquired');
    if (HOLDING) {
        stream_get_contents(STDIN);
    }
}

/** @param callable(): bool $take */
function keepTrying(callable $take): void
{
    if ($take()) {
        return;
    }
    say('waiting');
    do {
        usleep(50_000);
    } while (!$take());
}

function redisClient(): Redis
{
    $client = new Redis();
    $client->connect(HOST, PORT);
    return $client;
}

function memcachedClient(): Memcached
{
    $client = new Memcached();
    $client->addServer(HOST, PORT);
    return $client;
}

/** By Laravel's defaults, Redis has the locks in database 0 and the values in 1. */
function laravelCache(int $serializer = Redis::SERIALIZER_NONE, int $valueDatabase = 1): Cache\Repository
{
    if (!ON_REDIS) {
        return new Cache\Repository(new Cache\MemcachedStore(memcachedClient(), 'shop_cache'));
    }
    $server = ['host' => HOST, 'port' => PORT, 'serializer' => $serializer];
    $connections = ['default' => $server, 'cache' => $server + ['database' => $valueDatabase]];
    $store = new Cache\RedisStore(new RedisManager(null, 'phpredis', $connections), 'shop_cache', 'cache');
    return new Cache\Repository($store->setLockConnection('default'));
}

/** Both handlers give up after some retries with a diagnostic. phpredis then starts the session without its lock. */
function startLockedSession(): bool
{
    error_clear_last();
    if (@session_start() && error_get_last() === null) {
        return true;
    }
    session_abort();
    return false;
}

function phpSession(): void
{
    ini_set('session.save_handler', ON_REDIS ? 'redis' : 'memcached');
    ini_set('session.save_path', (ON_REDIS ? 'tcp://' : '') . HOST . ':' . PORT);
    ini_set('redis.session.locking_enabled', '1');
    $start = function (): bool {
        session_id('k3v9q2m8x7c4b6n1z5a0s8d7f6');
        return startLockedSession();
    };
    keepTrying($start);
    if (HOLDING) {
        // An earlier request, so that the lock has stored data to guard.
        $_SESSION['cart'] = 3;
        session_write_close();
        keepTrying($start);
    }
    work();
    session_write_close();
}

function symfony(): void
{
    $store = ON_REDIS ? new Lock\Store\RedisStore(redisClient()) : new Lock\Store\MemcachedStore(memcachedClient());
    $lock = (new Lock\LockFactory($store))->createLock('import.products');
    if (!$lock->acquire()) {
        say('waiting');
        $lock->acquire(blocking: true);
    }
    work();
    $lock->release();
}

function laravelLock(Cache\Repository $cache, string $name): void
{
    $lock = $cache->lock($name);
    if (!$lock->get()) {
        say('waiting');
        $lock->block(HOUR);
    }
    work();
    $lock->release();
}

function laravelUniqueJob(Cache\Repository $cache): void
{
    $job = new SyncStock();
    keepTrying(fn (): bool => (new UniqueLock($cache))->acquire($job));
    work();
    // UniqueLock has no release() in Laravel 8. This is what its queue worker does after the job.
    $cache->lock('laravel_unique_job:' . $job::class . $job->uniqueId)->forceRelease();
}

function laravelFlexible(Cache\Repository $cache): void
{
    $cache->add('top', 'scarves', 600);
    // Cache::flexible() came after Laravel 8. It takes just this lock.
    laravelLock($cache, 'illuminate:cache:flexible:lock:top');
}

function laravelOverlap(Cache\Repository $cache): void
{
    Container::getInstance()->instance(Contracts\Repository::class, $cache);
    // There is no queue to which a refused job could be released.
    $middleware = (new WithoutOverlapping('17'))->dontRelease();
    keepTrying(function () use ($middleware): bool {
        $ran = false;
        $middleware->handle(new SyncStock(), function () use (&$ran): void {
            work();
            $ran = true;
        });
        return $ran;
    });
}

function laravelScheduler(Cache\Repository $cache): void
{
    $mutex = new CacheEventMutex(new class ($cache) implements Contracts\Factory {
        public function __construct(private Cache\Repository $cache)
        {
        }

        public function store(mixed $name = null): Cache\Repository
        {
            return $this->cache;
        }
    });
    $event = (new Event($mutex, 'php artisan reports:send'))->withoutOverlapping();
    keepTrying(fn (): bool => $mutex->create($event));
    work();
    $mutex->forget($event);
}

match ($argv[3]) {
    'session' => phpSession(),
    'symfony' => symfony(),
    'laravel' => laravelLock(laravelCache(), 'invoice:7'),
    'laravel-unique-job' => laravelUniqueJob(laravelCache()),
    'laravel-flexible' => laravelFlexible(laravelCache()),
    'laravel-overlap' => laravelOverlap(laravelCache()),
    // Laravel 8 keeps the scheduler's mutex among the values.
    'laravel-scheduler' => laravelScheduler(laravelCache(valueDatabase: 0)),
    'laravel-igbinary' => laravelUniqueJob(laravelCache(Redis::SERIALIZER_IGBINARY)),
    'laravel-serializer' => laravelUniqueJob(laravelCache(Redis::SERIALIZER_PHP)),
};

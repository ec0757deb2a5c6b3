# frozen_string_literal: true

# Takes a lock through a real Ruby library. Arguments: redis|memcached PORT LIBRARY hold|wait.
#
# Prints "waiting" if the lock is refused, and keeps trying. With the lock, hold prints "held" and keeps it until
# standard input ends, while wait prints "acquired". Both then release it.

SERVER, PORT, LIBRARY, MODE = ARGV
ADDRESS = "127.0.0.1:#{PORT}"
HOUR = 3600
$stdout.sync = true

# What the application does under the lock.
def work
  puts({ 'hold' => 'held', 'wait' => 'acquired' }.fetch(MODE))
  $stdin.read if MODE == 'hold'
end

def keep_trying
  return if yield

  puts 'waiting'
  sleep 0.05 until yield
end

def rails
  require 'active_support'
  require 'active_support/cache'

  store = SERVER == 'redis' ? [:redis_cache_store, { url: "redis://#{ADDRESS}/0" }] : [:mem_cache_store, ADDRESS]
  cache = ActiveSupport::Cache.lookup_store(store)
  keep_trying { cache.write('report_lock', true, unless_exist: true, expires_in: HOUR) }
  work
  cache.delete('report_lock')
end

def dalli
  require 'dalli'

  client = Dalli::Client.new(ADDRESS)
  keep_trying { client.add('mutex:export', true, HOUR) }
  work
  client.delete('mutex:export')
end

case LIBRARY
when 'rails' then rails
when 'dalli' then dalli
else abort "Unknown library: #{LIBRARY}"
end

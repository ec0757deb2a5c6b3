# frozen_string_literal: true

# Writes or reads one value through a real Ruby library. Its arguments are those of values.py.

require 'json'

SERVER, PORT, LIBRARY, KEY, VERB, TEXT = ARGV
ADDRESS = "127.0.0.1:#{PORT}"

def rails
  require 'active_support'
  require 'active_support/cache'

  store = SERVER == 'redis' ? [:redis_cache_store, { url: "redis://#{ADDRESS}/0" }] : [:mem_cache_store, ADDRESS]
  ActiveSupport::Cache.lookup_store(store)
end

def dalli
  require 'dalli'

  Dalli::Client.new(ADDRESS)
end

case [LIBRARY, VERB]
when %w[rails set] then rails.write(KEY, { text: TEXT })
when %w[rails get] then print rails.read(KEY).fetch(:text)
when %w[dalli set] then dalli.set(KEY, { text: TEXT })
when %w[dalli get] then print dalli.get(KEY).fetch(:text)
when %w[json set] then rails.write(KEY, JSON.generate(text: TEXT), raw: true)
when %w[json get] then print JSON.parse(rails.read(KEY, raw: true)).fetch('text')
else abort "Unknown library: #{LIBRARY}"
end

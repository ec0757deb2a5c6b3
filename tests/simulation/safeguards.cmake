# Each safeguard of the protocol, the text that takes it out of the guard's source, and the promise that the
# simulation must then find broken.
#         name                 promise  file            text, and its replacement
safeguard(renewal              1 holder.cpp        [[renewed = renew();]] [[renewed = Result<bool>(true);]])
safeguard(second_read          1 lock_attempt.cpp  [[again.fresh ? nullptr : std::move(holder)]] [[std::move(holder)]])
safeguard(exclusive_acquire    2 holder.cpp        [[.add(subject.lock, lock)]]
                                                   [[.set(subject.lock, lock).map([] { return true; })]])
safeguard(lease_confirmation   2 holder.cpp        [[confirmed = renew();]] [[confirmed = Result<bool>(true);]])
safeguard(conditional_write    2 holder.cpp        [[store.add(m_subject.key, write)]]
                                                   [[store.set(m_subject.key, write).map([] { return true; })]])
safeguard(conditional_refresh  2 holder.cpp        [[store.replaceIf(m_subject.key, entry->revision(), write)]]
                                                   [[store.set(m_subject.key, write).map([] { return true; })]])
safeguard(release_by_token     2 holder.cpp        [[removeIf(m_subject.lock, {m_lockValue.bytes})]] [[remove(m_subject.lock)]])
safeguard(retraction_by_value  2 holder.cpp        [[removeIf(m_subject.key, {write.value.bytes})]] [[remove(m_subject.key)]])
safeguard(foreign_lock_stays   2 guard.cpp         [[ || !LockToken::parse(lock->value.bytes)]] "")
safeguard(retraction           3 holder.cpp        [[removeLock().value_or(true)]] [[removeLock().value_or(true) || true]])
safeguard(defeating_the_holder 3 guard.cpp         [[lock = defeatHolder(subject);]] [[lock = Result<Invalidated::Lock>();]])
safeguard(late_followers       3 single_flight.cpp [[ && arrival < m_flight->asOf]] "")
safeguard(fenced_flight        3 read_through.cpp  [[else if (*published == Published::Stored)]] [[else]])
safeguard(closing_the_flight   3 guard.cpp         [[subject.flights().close(subject.key);]] "")
safeguard(lock_expiry          4 holder.cpp        [[seize({lockValue, subject.resolved().lockTtl(subject.resolved().lease)})]]
                                                   [[seize({lockValue, std::nullopt})]])
safeguard(reading_back         4 holder.cpp        [[won = true;]] "")
safeguard(circles              4 read_through.cpp  [[if (!participant.startWaiting())]] [[if (false)]])
safeguard(wait_limit           4 waiter.cpp        [[if (isOver())]] [[if (false)]])
safeguard(takeover             4 waiter.cpp        [[return std::nullopt;]] [[return foreign;]])
safeguard(leaving_lost_leader  4 read_through.cpp  [[participant.abandon();]] "")
safeguard(own_key              4 read_through.cpp  [[if (isGeneratingHere(m_subject))]] [[if (false)]])
safeguard(back_off             5 holder.cpp        [[backOff > 0ms]] [[false]])
safeguard(stale_on_error       5 read_through.cpp  [[if (auto& old = attempt.read.value)]] [[if (auto& old = attempt.read.value; false)]])
safeguard(outage_policy        6 read_through.cpp  [[m_subject.policy().outage == Outage::GenerateLocally]] [[true]])
safeguard(local_cap            6 concurrency_limiter.cpp [[ && m_inside.size() < m_queue.front().cap]] "")
safeguard(single_flight        6 single_flight.cpp [[found = m_open.find(key);]] [[found = m_open.end();]])

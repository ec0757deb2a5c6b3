#include "herdlock/memcached/lookups.h"

#include "herdlock/store/text.h"

namespace herdlock::memcached {
namespace {

/// One meta command, as `verb key options`.
struct Question {
    std::string verb;
    std::string options;
    std::size_t limit; ///< Of the value.
};

/// Reads the reply to `me`, which unlike `mg` leaves the hit counters alone.
Lookup<Head> nextFacts(MetaConnection& connection) {
    return connection.nextLine().and_then([&](std::string_view line) -> Lookup<Head> {
        if (line == "EN") {
            return std::nullopt;
        }
        // The key is skipped: it could itself read like a field.
        const std::string_view fields = line.substr(std::min(line.find(' ', 3), line.size()));
        const auto expiry = numberField<std::int32_t>(fields, "exp");
        if (!line.starts_with("ME ") || !expiry) {
            const bool isRefused = isErrorLine(line);
            const auto rejected = connection.reject(line);
            return isRefused ? failure(ErrorCode::Forbidden, rejected.value().message) : rejected;
        }
        // 1.6.18 prints the time left negated, and later releases do not.
        return Head{.facts = {.type = KeyType::String,
                              .ttl = *expiry == -1 ? Ttl() : std::chrono::abs(std::chrono::seconds(*expiry)),
                              .size = numberField<std::uint64_t>(fields, "size")}};
    });
}

/// Fewer answers than keys if the connection was closed on a long value.
Result<std::vector<std::optional<Head>>> exchange(Link& link, std::span<const std::string> stored,
                                                  const Question& question) {
    MetaConnection& connection = link.meta();
    const Instant sent = Instant::clock::now();
    std::vector<std::optional<Head>> answers;
    std::size_t pages = 0; // Moving one takes about as long as finding a key.
    OwnMisses& misses = connection.ownTraffic().expectedMisses;
    std::ranges::for_each(stored.first(link.dialect() == Dialect::Meta ? stored.size() : 1),
                          std::bind_front(&OwnMisses::expect, &misses));
    const auto keep = [&](std::optional<Head> answer) {
        if (answer) {
            misses.take(stored[answers.size()]);
        }
        pages += answer ? answer->length / 4096 : 0;
        answers.push_back(std::move(answer));
    };
    Result<void> going;
    if (link.dialect() != Dialect::Meta) {
        going = link.get(stored.front(), {}, question.limit).map(keep);
    } else {
        std::string commands;
        for (const std::string& key : stored) {
            commands.append(question.verb)
                .append(" ")
                .append(metaKey(key))
                .append(question.options)
                .append("\r\n");
        }
        const auto looking = connection.ownTraffic().beginLookups();
        going = connection.send(commands);
        while (going && answers.size() < stored.size() && link.socket().isOpen()) {
            going =
                (question.verb == "me" ? nextFacts(connection) : connection.nextItem(question.limit)).map(keep);
        }
    }
    return going.map([&] {
        connection.ownTraffic().noteExchange(Instant::clock::now() - sent, answers.size() + pages);
        return std::move(answers);
    });
}

/// The keys that one node is to be asked for, and their places among the answers.
struct Share {
    std::vector<std::size_t> indices;
    std::vector<std::string> stored;
};

void askNode(NodePool& pool, std::uint16_t node, const Share& share, const Question& question,
             const std::function<void(std::size_t index, Lookup<Head> answer)>& take) {
    // Small enough for the socket buffers, so that sending never waits for our own reading.
    constexpr std::size_t batchSize = 100;
    for (std::size_t done = 0; done < share.indices.size();) {
        const auto batch =
            std::span(share.stored).subspan(done, std::min(batchSize, share.stored.size() - done));
        auto answers = pool.links(node).with([&](Link& link) { return exchange(link, batch, question); });
        if (!answers && answers.error().code == ErrorCode::InvalidArgument) {
            take(share.indices[done++], failure(answers));
            continue;
        }
        // After one failure the node is not asked again: each try could cost a whole timeout.
        while (!answers && done < share.indices.size()) {
            take(share.indices[done++], failure(answers));
        }
        for (auto& answer : std::move(answers).value_or(std::vector<std::optional<Head>>())) {
            if (answer) {
                answer->facts.node = node;
                answer->isOutOfStoresReach = !fitsTextProtocol(share.stored[done]);
            }
            take(share.indices[done++], std::move(answer));
        }
    }
}

std::vector<Lookup<Head>> askEach(NodePool& pool, std::span<const std::string> keys, const Question& question,
                                  Search search) {
    std::vector<Lookup<Head>> found(keys.size());
    std::vector<Share> shares(pool.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (auto placed = pool.place(keys[i], NodePool::Names::Any)) {
            shares[placed->node].indices.push_back(i);
            shares[placed->node].stored.push_back(std::move(placed->stored));
        } else {
            found[i] = failure(placed);
        }
    }
    for (std::uint16_t node = 0; node < pool.size(); ++node) {
        askNode(pool, node, shares[node], question,
                [&](std::size_t index, Lookup<Head> answer) { found[index] = std::move(answer); });
    }
    for (std::uint16_t node = 0; search != Search::ByHash && node < pool.size(); ++node) {
        Share others;
        for (const Share& share : shares) {
            for (std::size_t i = 0; &share != &shares[node] && i < share.indices.size(); ++i) {
                if (presentIn(found[share.indices[i]]) == nullptr) {
                    others.indices.push_back(share.indices[i]);
                    others.stored.push_back(share.stored[i]);
                }
            }
        }
        askNode(pool, node, others, question, [&](std::size_t index, Lookup<Head> answer) {
            if (Head* head = presentIn(answer)) {
                head->isOutOfStoresReach = true;
                found[index] = std::move(answer);
            } else if (!answer && search == Search::EveryNode) {
                found[index] = std::move(answer);
            }
        });
    }
    return found;
}

} // namespace

std::vector<Lookup<KeyFacts>> factsOf(NodePool& pool, std::span<const std::string> keys, Search search) {
    const auto ask = [&](const Question& question) {
        std::vector<Lookup<KeyFacts>> facts;
        for (const auto& item : askEach(pool, keys, question, search)) {
            facts.push_back(
                item.map([](const auto& head) { return head ? std::optional(head->facts) : std::nullopt; }));
        }
        return facts;
    };
    if (pool.lacksDebugCommand) {
        return ask({"mg", " t s u", 0});
    }
    auto found = ask({"me", "", 0});
    if (std::ranges::any_of(
            found, [](const auto& each) { return !each && each.error().code == ErrorCode::Forbidden; })) {
        pool.lacksDebugCommand = true;
        return ask({"mg", " t s u", 0});
    }

    // Where the time left is negated, -1 is either no expiry or one second. Only `mg` can tell which.
    std::vector<std::string> unsure;
    std::vector<KeyFacts*> targets;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (KeyFacts* facts = presentIn(found[i]); facts != nullptr && !facts->ttl && !facts->hidesTtl) {
            unsure.push_back(keys[i]);
            targets.push_back(facts);
        }
    }
    const auto items = askEach(pool, unsure, {"mg", " t u", 0}, search);
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (const auto& item = items[i]) {
            targets[i]->ttl = item->value_or(Head{.facts = {.ttl = 0ms}}).facts.ttl;
        }
    }
    return found;
}

std::vector<Lookup<Head>> headsOf(NodePool& pool, std::span<const std::string> keys, std::size_t limit,
                                  Search search) {
    return askEach(pool, keys, {"mg", " v t f c l u", limit}, search);
}

} // namespace herdlock::memcached

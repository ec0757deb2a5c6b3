#include "herdlock/memcached/dialect.h"

#include "herdlock/memcached/handle.h"
#include "herdlock/memcached/meta_connection.h"

namespace herdlock::memcached {
namespace {

/// A binary server says nothing until it has a whole header, so each probe is at least this long.
constexpr std::size_t headerSize = 24;

std::string padded(std::string command) {
    command.resize(headerSize, ' ');
    return command + "\r\n";
}

/// Nothing if the node hung up.
using Answer = Result<std::optional<Handshake>>;

Answer hungUpOr(const Socket& socket, const Error& error) {
    return Instant::clock::now() < socket.deadline() ? Answer() : tl::unexpected(error);
}

Answer tryText(Socket socket, const std::string& command, Dialect ifAnswered) {
    OwnTraffic uncounted;
    MetaConnection connection(std::move(socket), uncounted);
    const auto line = connection.send(padded(command)).and_then([&] { return connection.nextLine(); });
    if (!line) {
        return connection.hasSpoken() ? failure(line) : hungUpOr(connection.socket(), line.error());
    }
    // From 1.5.19 to 1.5.22 the meta commands were a first draft, which answers EN.
    const bool isClassic = *line == "ERROR" || *line == "EN";
    if (*line == "MN" || isClassic || line->starts_with("VERSION ")) {
        return Handshake{isClassic ? Dialect::Classic : ifAnswered, std::move(connection.socket())};
    }
    if (line->starts_with("CLIENT_ERROR unauthenticated")) {
        return failure(ErrorCode::Unsupported,
                       connection.socket().peer() +
                           " wants a login by text (memcached -Y), which libmemcached lacks. Use SASL (-S).");
    }
    return connection.reject(*line);
}

Result<Handshake> tryBinary(Socket socket, bool hasLogin) {
    std::string listLogins("\x80\x20");
    listLogins.resize(headerSize);
    std::string reply;
    auto going = socket.send(listLogins);
    // The header has the status in bytes 6 and 7, and the length of the body, which is short, in 8 to 11.
    while (going &&
           (reply.size() < headerSize || reply.size() < headerSize + static_cast<unsigned char>(reply[11]))) {
        going = socket.receive().map([&](std::string_view bytes) { reply += bytes; });
    }
    if (going && !reply.starts_with('\x81')) {
        return socket.abandon("does not answer as memcached does. Check the port");
    }
    // libmemcached would take each refusal of a read for a miss.
    if (going && LIBMEMCACHED_WITH_SASL_SUPPORT == 0 && reply[7] == 0) {
        return failure(ErrorCode::Unsupported,
                       socket.peer() + " needs SASL, which this libmemcached was built without.");
    }
    if (going && socket.address().port == 0 && reply[7] == 0) {
        return failure(
            ErrorCode::Unsupported,
            socket.peer() +
                " needs SASL, which libmemcached speaks only over TCP, and so neither on a socket nor through ssh=. Forward a port for each node, and give an address map.");
    }
    if (going && !hasLogin && reply[7] == 0) {
        return failure(ErrorCode::LoginRefused,
                       socket.peer() + " needs a login (SASL), as in memcached://user:password@host.");
    }
    return going.map([&] { return Handshake{Dialect::Binary, std::move(socket)}; });
}

} // namespace

Result<Handshake> shakeHands(const std::function<Result<Socket>()>& dial, bool hasLogin) {
    // A restart also hangs up, so the first question is asked again.
    std::vector<std::pair<std::string, Dialect>> probes(2, {"mn", Dialect::Meta});
    if (!hasLogin) {
        probes.emplace_back("version", Dialect::Proxy);
    }
    for (const auto& probe : probes) {
        auto answer = dial().and_then(
            [&](Socket socket) { return tryText(std::move(socket), probe.first, probe.second); });
        if (!answer) {
            return failure(answer);
        }
        if (auto& handshake = *answer) {
            return std::move(*handshake);
        }
    }
    return dial().and_then([&](Socket socket) { return tryBinary(std::move(socket), hasLogin); });
}

} // namespace herdlock::memcached

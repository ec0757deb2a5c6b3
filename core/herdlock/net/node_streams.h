#pragma once

#include "herdlock/net/socket.h"
#include "herdlock/store/key_stream.h"

#include <stop_token>

namespace herdlock {

/// A connection on which one node tells of its traffic.
class NodeStream {
public:
    virtual ~NodeStream() = default;

    virtual Socket& socket() = 0;
    /// Takes in what has arrived. Gives false if the node says that it has dropped some.
    virtual Result<bool> receive(std::vector<KeyEvent>& events) = 0;
    /// Gives up what was held back for a line that has not come.
    virtual void flush(std::vector<KeyEvent>& /*events*/) {}
    /// Makes the node send something, since a dead link is as silent as an idle one.
    virtual Result<void> provoke() = 0;
};

struct StreamSource {
    /// Those that hold keys now, by their index. It is asked each second.
    std::function<Result<std::vector<std::uint16_t>>()> nodes;
    std::function<Result<std::unique_ptr<NodeStream>>(std::uint16_t node)> open;
    Millis timeout;
};

/// Keeps a stream open to each node, and passes on their events. Fails once no node can be heard.
Result<void> followNodes(const StreamSource& source, const KeyEventSink& sink, const std::stop_token& stop);

} // namespace herdlock

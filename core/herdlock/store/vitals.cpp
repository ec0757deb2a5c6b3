#include "herdlock/store/vitals.h"

#include <algorithm>

namespace herdlock {

std::string ServerInfo::product() const {
    const auto answered = std::ranges::find_if(nodes, [](const auto& node) { return node.has_value(); });
    return answered == nodes.end() ? std::string() : (*answered)->product;
}

std::chrono::microseconds ServerInfo::roundTrip() const {
    std::chrono::microseconds slowest{};
    for (const auto& node : nodes) {
        slowest = node ? std::max(slowest, node->roundTrip) : slowest;
    }
    return slowest;
}

std::vector<Error> ServerInfo::missingNodes() const {
    std::vector<Error> errors;
    for (const auto& node : nodes) {
        if (!node) {
            errors.push_back(node.error());
        }
    }
    return errors;
}

} // namespace herdlock

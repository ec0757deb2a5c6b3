#include "ui/actions/key_supply.h"

#include "monitor/queries/selected_keys.h"

namespace herdlock::ui {

KeySupply KeySupply::of(std::shared_ptr<const ops::Session> session, const ops::KeySelection& selection) {
    const auto read = [session = std::move(session), selection](const std::stop_token& stop) {
        return listSelection(*session, selection, ops::mostWarmKeys + 1, stop)
            .map([&](std::vector<std::string> keys) { return ops::KeyList{std::move(keys), selection.title}; });
    };
    return {selection.title, read, selection.expiring.has_value()};
}

} // namespace herdlock::ui

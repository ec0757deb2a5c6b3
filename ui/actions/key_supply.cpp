#include "ui/actions/key_supply.h"

#include "actions/key_lists/list_loader.h"
#include "monitor/queries/selected_keys.h"

namespace herdlock::ui {

KeySupply KeySupply::from(const QString& place) {
    const auto read = [place, kept = std::make_shared<ops::Downloads>()](const ops::ListChoice& choice,
                                                                         const std::stop_token& stop) {
        return ops::KeyList::readFrom(place, choice, stop, kept.get());
    };
    return {.title = ops::ListLoader::titleOf(place), .read = read, .takesChoice = true};
}

KeySupply KeySupply::of(std::shared_ptr<const ops::Session> session, const ops::KeySelection& selection) {
    const auto read = [session = std::move(session),
                       selection](const ops::ListChoice&, const std::stop_token& stop) -> ops::ListResult {
        return listSelection(*session, selection, ops::mostWarmKeys + 1, stop)
            .map([&](std::vector<std::string> keys) { return ops::KeyList{std::move(keys), selection.title}; });
    };
    return {selection.title, read, selection.expiring.has_value()};
}

} // namespace herdlock::ui

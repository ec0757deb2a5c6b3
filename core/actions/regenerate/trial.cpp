#include "actions/regenerate/trial.h"

#include "base/values/line_diff.h"

namespace herdlock::ops {
namespace {

Preview previewOfStart(Head head) {
    head.whole &= head.value.bytes.size() <= previewLimit;
    head.value.bytes.resize(std::min(head.value.bytes.size(), previewLimit));
    return Preview::of(head);
}

void compare(Trial& trial, const Value& fresh, const Head& cached) {
    const Preview old = previewOfStart(cached);
    const bool same = cached.whole && cached.value == fresh;
    trial.comparison = same ? Trial::Comparison::Same : Trial::Comparison::Different;
    trial.difference = lineDiff(old.as(old.best), trial.output.as(trial.output.best));
    if (same || !trial.difference.isEmpty()) {
        trial.summary = same ? QObject::tr("It is the same as the cached value.")
                             : QObject::tr("It differs from the cached value.");
    } else {
        trial.summary = QObject::tr(
            "It differs from the cached value only in spacing, flags, compression, or beyond the part shown.");
    }
}

std::optional<QString> warningAbout(const Builder& builder, const std::string& key, const KeyState& state,
                                    const Value& value) {
    const Format fresh = Format::of(value, true);
    const auto storable = builder.checkBeforeRunning(key, state.cached, state.sample).and_then([&] {
        return builder.checkFormat(key, state.sample, fresh);
    });
    if (!storable) {
        return storable.error().message;
    }
    const auto& old = state.sample;
    if (old && old->key == key && old->format.name != fresh.name && !old->format.admits(fresh)) {
        return QObject::tr("The cached value is %1, and this is %2. Check that the application can read it.")
            .arg(old->format.name, fresh.name);
    }
    return std::nullopt;
}

} // namespace

QString Trial::comparisonName() const {
    constexpr std::array names{"not-cached", "same", "different", "unknown"};
    return names.at(static_cast<std::size_t>(comparison));
}

Planned<Trial> tryRecipe(const Session& session, const Recipe& recipe, const std::string& key,
                         const std::stop_token& stop) {
    if (!recipe.pattern.match(key)) {
        return refusal(Outcome::Kind::Invalid,
                       QString(QObject::tr("The pattern does not match %1.").arg(displayText(key)) + " " +
                               recipe.pattern.nearMiss(key).value_or(""))
                           .trimmed());
    }
    if (!recipe.isFor(session.profile())) {
        return refusal(Outcome::Kind::Invalid,
                       QObject::tr("The recipe is only for %1. To try it here, add \"%2\" to its caches.")
                           .arg(recipe.caches.join(", "), session.profile().title()));
    }
    if (recipe.isTrigger()) {
        return refusal(
            Outcome::Kind::Invalid,
            QObject::tr(
                "A trigger makes the application store the value, so it cannot be tried without storing. Regenerate one key instead."));
    }
    auto builder = Builder::of(session, recipe, {});
    if (const auto ready = builder.and_then([&](Builder& made) { return made.prepare(stop); }); !ready) {
        return failure(ready);
    }
    const auto start = session.inspector().head(key, formatSampleLength);
    const auto family =
        start && !*start ? familyOf(session, session.inspector(), *builder, key, *start, stop) : nullptr;
    const KeyState state = KeyState::of(key, start.value_or(std::nullopt), family.get());
    const auto origin = builder->openOrigin();
    const Instant started = session.clock()->now();
    const auto value = builder->generate(*origin, key, state.sample, stop);
    if (!value) {
        return tl::unexpected(Outcome::of(value.error()));
    }
    const std::size_t size = value->bytes.size();
    const Millis took = session.clock()->since(started);
    Trial trial{.output = previewOfStart({.facts = {.type = KeyType::String}, .value = *value, .length = size}),
                .size = size,
                .took = took,
                .warning = warningAbout(*builder, key, state, *value)};

    const auto found = session.inspector().head(key, std::max(size, previewLimit));
    if (!found) {
        trial.summary = QObject::tr("The cached value cannot be read. %1").arg(displayText(found.error()));
    } else if (const auto& cached = *found) {
        compare(trial, *value, *cached);
    } else {
        trial.comparison = Trial::Comparison::NotCached;
        trial.summary = QObject::tr("The key is not cached now.");
    }
    return trial;
}

} // namespace herdlock::ops

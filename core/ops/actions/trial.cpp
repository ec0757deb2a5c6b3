#include "ops/actions/trial.h"

#include "ops/values/line_diff.h"
#include "ops/values/unwrap.h"

namespace herdlock::ops {
namespace {

Preview previewOfStart(Head head) {
    head.whole &= head.value.bytes.size() <= previewLimit;
    head.value.bytes.resize(std::min(head.value.bytes.size(), previewLimit));
    return Preview::of(head);
}

/// Compression is left out: whoever reads a compressed value reads a plain one too, if flags tell them apart.
QString innerFormatOf(const Value& value, bool whole) {
    const auto inner = Unwrapped::of(value, whole);
    QStringList layers = inner.opened + (inner.unknown ? QStringList(*inner.unknown) : QStringList());
    if (value.flags != 0) {
        layers.removeAll("zlib");
        layers.removeAll("FastLZ");
    }
    return layers.isEmpty() ? QObject::tr("plain bytes") : layers.join(", ");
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
    const QString was = innerFormatOf(cached.value, cached.whole);
    if (const QString is = innerFormatOf(fresh, true); !trial.warning && was != is) {
        trial.warning =
            QObject::tr("The cached value is %1, and this is %2. Check that the application can read it.")
                .arg(was, is);
    }
}

} // namespace

QString Trial::comparisonName() const {
    constexpr std::array names{"not-cached", "same", "different", "unknown"};
    return names.at(static_cast<std::size_t>(comparison));
}

Planned<Trial> tryRecipe(const Session& session, const Recipe& recipe, const std::string& key,
                         const std::stop_token& stop) {
    if (!recipe.pattern.match(key)) {
        return refusal(Outcome::Kind::Invalid, QObject::tr("The pattern does not match %1.").arg(shown(key)));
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
    const auto origin = builder->openOrigin();
    const Instant started = session.clock()->now();
    const auto value = builder->generate(*origin, key, stop);
    if (!value) {
        return tl::unexpected(Outcome::of(value.error()));
    }
    const std::size_t size = value->bytes.size();
    const Millis took = session.clock()->since(started);
    Trial trial{.output = previewOfStart({.facts = {.type = KeyType::String}, .value = *value, .length = size}),
                .size = size,
                .took = took};

    const auto found = session.inspector().head(key, std::max(size, previewLimit));
    if (!found) {
        trial.summary = QObject::tr("The cached value cannot be read. %1").arg(shown(found.error()));
    } else if (const auto& cached = *found) {
        if (const auto storable = builder->checkFormat(key, cached); !storable) {
            trial.warning = storable.error().message;
        } else if (const auto doubt = builder->doubtAbout(*value, cached)) {
            trial.warning = shown(*doubt);
        }
        compare(trial, *value, *cached);
    } else {
        trial.comparison = Trial::Comparison::NotCached;
        trial.summary = QObject::tr("The key is not cached now.");
    }
    return trial;
}

} // namespace herdlock::ops

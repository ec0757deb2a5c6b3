#include "actions/regenerate/format_guard.h"

#include "base/values/php_flags.h"
#include "base/values/value_format.h"
#include "catalog/sources/output_check.h"

namespace herdlock::ops {
namespace {

QString evidenceOf(std::string_view key, const ValueSample& sample) {
    const Format& format = sample.format;
    QString what = format.flags == 0
                       ? format.name
                       : QObject::tr("%1 (memcached flags %2)").arg(format.name).arg(format.flags);
    what =
        sample.type == KeyType::String ? what : QObject::tr("a Redis %1").arg(displayText(nameOf(sample.type)));
    return sample.key == key ? QObject::tr("The cached value of %1 is %2.").arg(displayText(key), what)
                             : QObject::tr("%1 is not cached, but %2, which is named like it, is %3.")
                                   .arg(displayText(key), displayText(sample.key), what);
}

tl::unexpected<Outcome> mismatch(std::string_view key, const ValueSample& sample, const QString& problem) {
    const QString remedy =
        sample.format.name == phpSerializeName
            ? QObject::tr(
                  "To store JSON output as PHP does, name the encoding: encoding = \"php\" in the recipe, or --encoding php.")
            : QObject::tr(
                  "If the application can read it, name the encoding: encoding = \"raw\" in the recipe, or --encoding raw. Otherwise use a trigger.");
    return refusal(Outcome::Kind::FormatMismatch,
                   QStringList{evidenceOf(key, sample), problem, remedy}.join(' '));
}

/// Keys that only start alike may hold different kinds of text, but an application serializes all or none.
bool bindsFormat(const Settings& settings, const ValueSample& sample) {
    return !settings.encoding && !(sample.isDistant && sample.format.isText());
}

/// Nothing for the encoding's own.
std::optional<std::uint32_t> flagsToKeep(Encoding encoding, const std::string& output, const Format& old) {
    if (encoding == Encoding::Php) {
        // php-memcached tells a value's type by its flags. An application that serializes by itself does not.
        return old.name == phpSerializeName && old.flags != php_flags::serialized ? std::optional(old.flags)
                                                                                  : std::nullopt;
    }
    const Format fresh = Format::of(output, true);
    const bool bothUnknown = old.kind == Format::Kind::Unknown && fresh.kind == Format::Kind::Unknown;
    const bool bothStrings = old.isText() && fresh.isText() && !old.hasTypeFlags();
    return old.admits(fresh) || bothUnknown || bothStrings ? std::optional(old.flags) : std::nullopt;
}

} // namespace

Planned<void> checkReplaceable(const Settings& settings, std::string_view key, const ValueSample& sample) {
    if (sample.type != KeyType::String && (sample.key == key || !settings.encoding)) {
        return refusal(
            Outcome::Kind::FormatMismatch,
            evidenceOf(key, sample) + " " +
                QObject::tr(
                    "Herdlock stores only plain values. A recipe with trigger = true can have the application rebuild it.") +
                (sample.key == key
                     ? QString()
                     : " " + QObject::tr("If this key does hold a plain value, name its encoding.")));
    }
    if (sample.format.kind == Format::Kind::Unknown && bindsFormat(settings, sample)) {
        return mismatch(key, sample,
                        QObject::tr("Herdlock cannot tell whether new output would be in that format."));
    }
    return {};
}

Planned<void> checkSameFormat(const Settings& settings, std::string_view key, const ValueSample& sample,
                              const Format& fresh) {
    const bool isAllowedEmpty = fresh.kind == Format::Kind::Empty && sample.format.isText();
    if (bindsFormat(settings, sample) && !sample.format.admits(fresh) && !isAllowedEmpty) {
        return mismatch(key, sample, QObject::tr("The new output is %1, so it is not stored.").arg(fresh.name));
    }
    return {};
}

Result<Value> valueOfOutput(std::string output, const Settings& settings, const Placeholders& captures,
                            const Capabilities& server, const std::optional<ValueSample>& sample) {
    const OutputRules rules{settings.allowsEmpty, settings.mustContain
                                                      ? std::optional(fillIn(*settings.mustContain, captures))
                                                      : std::nullopt};
    return checkOutput(output, rules).and_then([&] {
        const Encoding encoding = settings.encoding.value_or(Encoding::Raw);
        const auto flags = settings.flags || !sample || !server.keepsFlags
                               ? settings.flags
                               : flagsToKeep(encoding, output, sample->format);
        return encode(std::move(output), encoding, flags, server);
    });
}

} // namespace herdlock::ops

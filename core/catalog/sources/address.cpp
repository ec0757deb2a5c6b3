#include "catalog/sources/address.h"

#include "herdlock/store/text.h"

#include <QRegularExpression>

namespace herdlock::ops {
namespace {

tl::unexpected<Error> wrongAddress(const QString& cause) {
    return failure(ErrorCode::InvalidArgument, cause);
}

Result<void> checkQuery(std::string_view rest) {
    for (const std::string_view pair : split(rest.substr(std::min(rest.find('?'), rest.size())), '&')) {
        if (const std::size_t sign = pair.find('='); sign != std::string_view::npos) {
            const std::size_t start = pair.starts_with('?') ? 1 : 0;
            if (auto checked = checkNotSpeltOut(pair.substr(start, sign - start), pair.substr(sign + 1));
                !checked) {
                return checked;
            }
        }
    }
    return {};
}

} // namespace

Address Address::of(std::string_view text) {
    static const QRegularExpression parts(R"(\A(?:([A-Za-z]+):(?://(?:([^/?#]*)@)?([^/?#]*))?)?(.*)\z)",
                                          QRegularExpression::DotMatchesEverythingOption);
    const auto match = parts.match(QString::fromUtf8(QByteArrayView(trimmed(text))));
    const auto part = [&](int group) { return match.captured(group).toStdString(); };
    return {lowerCase(part(1)), part(2), part(3), part(4)};
}

Result<void> Address::check(const Placeholders& known) const {
    if (!placeholdersIn(host).empty() || !std::ranges::all_of(placeholdersIn(login), isSecret)) {
        return wrongAddress(
            QObject::tr("The server must be spelt out, so that no key can choose it or the login."));
    }
    // A colon in a placeholder is not the one before the password.
    static const QRegularExpression password(R"(\A(?:\{[^}]*\}|[^:])*+:(.*))");
    if (const auto given = password.match(QString::fromStdString(login)); given.hasMatch()) {
        if (auto checked = checkNotSpeltOut("password", given.captured(1).toStdString()); !checked) {
            return checked;
        }
    }
    Placeholders samples;
    for (const std::string& name : placeholdersIn(login + rest)) {
        samples[name] = "1";
    }
    return checkPlaceholders(rest, known)
        .and_then([&] { return checkQuery(rest); })
        .and_then([&] { return filled(samples); })
        .map([](const QUrl&) {});
}

Result<QUrl> Address::filled(const Placeholders& values) const {
    const auto encoded = [](std::string_view, std::string_view value) { return percentEncodeAll(value); };
    const std::string tail = fillIn(rest, values, encoded);
    // Encoding does not help here: servers decode dots before they resolve a path.
    if (std::ranges::any_of(split(std::string_view(tail).substr(0, tail.find('?')), '/'),
                            [](std::string_view step) { return step == "." || step == ".."; })) {
        return wrongAddress(QObject::tr("A path with '.' or '..' as a step would lead somewhere else."));
    }
    const std::string text =
        scheme + "://" + fillIn(login, values, encoded) + (login.empty() ? "" : "@") + host + tail;
    QUrl url(QString::fromStdString(text).replace(' ', "%20"), QUrl::StrictMode);
    if (!url.isValid()) {
        return wrongAddress(
            QObject::tr("This is not a valid URL. Check the port, and write %, { and the like as %25, %7B."));
    }
    return url;
}

Result<void> checkNotSpeltOut(std::string_view name, std::string_view value) {
    static const QRegularExpression sensitive(R"((authorization|passw(or)?d|secret|token|api[-_]?key)\z)",
                                              QRegularExpression::CaseInsensitiveOption);
    if (!value.empty() && placeholdersIn(value).empty() && sensitive.match(displayText(name)).hasMatch()) {
        return wrongAddress(
            QObject::tr(
                "The value of '%1' does not belong in a recipe. Write {env:NAME} or {keychain:NAME} in its place.")
                .arg(displayText(name)));
    }
    return {};
}

} // namespace herdlock::ops

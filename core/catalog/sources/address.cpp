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

/// As it stands in a URL: what is escaped stays so, and what no URL may hold is escaped.
std::string encodedAsPath(std::string_view value) {
    static const QRegularExpression notAnEscape("%25(?=[0-9A-Fa-f]{2})");
    const QString encoded = QByteArrayView(value).toByteArray().toPercentEncoding("/?&=:@!$'()*+,;");
    return QString(encoded).replace(notAnEscape, "%").toStdString();
}

Result<std::string> filledPath(const std::string& form, const Placeholders& values) {
    bool hasOwnPath = false;
    const auto fill = [&](std::string_view name, std::string_view value) {
        const std::string start = "{" + std::string(name);
        const bool isAll = form == start + "}" || form == "/" + start + "}";
        const bool isPath = form.find(start + "...}") != std::string::npos || (isAll && value.starts_with('/'));
        const bool followsSlash = form.find("/" + start) != std::string::npos;
        hasOwnPath |= isPath;
        return isPath ? encodedAsPath(value.substr(followsSlash && value.starts_with('/') ? 1 : 0))
                      : percentEncodeAll(value);
    };
    std::string path = fillIn(form, values, fill);
    if (form.starts_with('{') && !path.starts_with('/')) {
        return wrongAddress(QObject::tr(
            "A capture that follows the host must start with a slash, so that no key can choose the server."));
    }
    // Encoding does not help here: servers decode dots before they resolve a path.
    static const QRegularExpression dots(R"((?i)(/|%2f|%5c)(\.|%2e){1,2}(/|%2f|%5c|;|\z))");
    static const QRegularExpression plainDots(R"(/\.\.?(/|\z))");
    if (QString::fromStdString(path.substr(0, path.find('?'))).contains(hasOwnPath ? dots : plainDots)) {
        return wrongAddress(QObject::tr("A path with '.' or '..' as a step would lead somewhere else."));
    }
    return path;
}

} // namespace

Address Address::of(std::string_view text) {
    static const QRegularExpression parts(R"(\A(?:([A-Za-z]+):(?://(?:([^/?#]*)@)?([^/?#]*))?)?(.*)\z)",
                                          QRegularExpression::DotMatchesEverythingOption);
    const auto match = parts.match(QString::fromUtf8(QByteArrayView(trimmed(text))));
    const auto part = [&](int group) { return match.captured(group).toStdString(); };
    Address address{lowerCase(part(1)), part(2), part(3), part(4)};
    // In https://shop.example{path}, the capture is the path.
    static const QRegularExpression withPath(R"(\A([^{]*[\w\]])(\{\w+(?:\.\.\.)?\})\z)");
    if (const auto host = withPath.match(match.captured(3));
        host.hasMatch() && !address.rest.starts_with('/')) {
        address.host = host.captured(1).toStdString();
        address.rest.insert(0, host.captured(2).toStdString());
    }
    return address;
}

Result<void> Address::check(const Placeholders& known) const {
    if (!placeholdersIn(host).empty() || !std::ranges::all_of(placeholdersIn(login), isSecret)) {
        return wrongAddress(
            QObject::tr("The server must be written out, so that no key can choose it or the login."));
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
        samples[name] = rest.starts_with("{" + name) ? "/1" : "1";
    }
    return checkPlaceholders(rest, known)
        .and_then([&] { return checkQuery(rest); })
        .and_then([&] { return filled(samples); })
        .map([](const QUrl&) {});
}

Result<QUrl> Address::filled(const Placeholders& values) const {
    const auto encoded = [](std::string_view, std::string_view value) { return percentEncodeAll(value); };
    const std::size_t query = std::min(rest.find('?'), rest.size());
    const auto path = filledPath(rest.substr(0, query), values);
    if (!path) {
        return failure(path);
    }
    std::string tail = *path + fillIn(rest.substr(query), values, encoded);
    if (query < rest.size() && path->find('?') != std::string::npos) {
        tail[path->size()] = '&';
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

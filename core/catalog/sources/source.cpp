#include "catalog/sources/source.h"

#include "base/process/command_line.h"
#include "catalog/sources/address.h"

#include <QRegularExpression>

namespace herdlock::ops {

QString kindOf(const Source& source) {
    constexpr std::array names{"command", "http", "sql"};
    return names.at(source.index());
}

QString textOf(const Source& source) {
    if (const auto* http = std::get_if<HttpSource>(&source)) {
        return (http->method == HttpSource::Method::Post ? "POST " : "GET ") + displayText(http->url);
    }
    if (const auto* sql = std::get_if<SqlSource>(&source)) {
        return QString::fromStdString(sql->query).simplified();
    }
    return displayText(joinCommand(std::get<CommandSource>(source).command).toStdString());
}

QString placeOf(const Source& source) {
    if (const auto* http = std::get_if<HttpSource>(&source)) {
        return displayText(Address::of(http->url).host);
    }
    if (const auto* sql = std::get_if<SqlSource>(&source)) {
        const auto address = Address::of(sql->database);
        return displayText(address.host + address.rest.substr(0, address.rest.find('?')));
    }
    return displayText(std::get<CommandSource>(source).command.at(0));
}

QStringList hostsIn(const CommandSource& source) {
    static const QRegularExpression url(R"(\w://(?:[^/\s]*@)?([\w.-]+(?::\d+)?)(?=[/?\s'"]|\z))");
    QStringList hosts;
    for (const Arguments* texts : {&source.command, &source.environment}) {
        for (const std::string& text : *texts) {
            for (const QRegularExpressionMatch& match : url.globalMatch(QString::fromStdString(text))) {
                hosts += match.captured(1);
            }
        }
    }
    hosts.removeDuplicates();
    return hosts;
}

std::vector<std::string> secretsOf(const Source& source) {
    std::vector<std::string> texts;
    if (const auto* http = std::get_if<HttpSource>(&source)) {
        texts = http->headers;
        texts.push_back(http->url);
    } else if (const auto* sql = std::get_if<SqlSource>(&source)) {
        texts = {sql->database};
    } else {
        texts = std::get<CommandSource>(source).environment;
    }
    std::vector<std::string> secrets;
    for (const std::string& text : texts) {
        std::ranges::copy_if(placeholdersIn(text), std::back_inserter(secrets), isSecret);
    }
    return secrets;
}

} // namespace herdlock::ops

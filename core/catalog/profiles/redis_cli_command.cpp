#include "catalog/profiles/redis_cli_command.h"

#include "base/process/command_line.h"

#include <QRegularExpression>

namespace herdlock::ops {
namespace {

/// A word of a redis-cli command as an option's name. With its value stuck to it, it could give a password
/// away.
QString optionNameOf(const QString& word) {
    static const std::map<QString, QString> letters{{"-h", "host"},     {"-p", "port"},     {"-s", "socket"},
                                                    {"-a", "password"}, {"-n", "db"},       {"-t", "timeout"},
                                                    {"-c", "cluster"},  {"-2", "protocol"}, {"-3", "protocol"}};
    if (letters.contains(word)) {
        return letters.at(word);
    }
    if (word.startsWith("--")) {
        return word.section('=', 0, 0) + (word.contains('=') ? "=" : "");
    }
    return word.left(2) + (word.size() > 2 ? "…" : "");
}

} // namespace

bool RedisCliCommand::isOne(const QString& line) {
    static const QRegularExpression start(R"(\A(REDISCLI_AUTH=.*\s)?(\S*/)?(redis|valkey|keydb)-cli(\s|\z))");
    return line.contains(start);
}

Result<RedisCliCommand> RedisCliCommand::parse(const QString& line) {
    static const QStringList switches{"-c",         "-2",    "-3",       "--tls",
                                      "--insecure", "--raw", "--no-raw", "--no-auth-warning"};
    const auto split = splitCommand(line);
    if (!split) {
        return wrongConnection(QObject::tr(
            "the command has an open quote, a pipe or the like. Put single quotes around its password"));
    }
    QStringList words;
    std::ranges::transform(*split, std::back_inserter(words), QString::fromStdString);
    RedisCliCommand command;
    if (words.front().startsWith("REDISCLI_AUTH=")) {
        command.options.push_back({"password", words.takeFirst().section('=', 1)});
    }
    words.removeFirst();
    words.removeAll("--askpass");
    while (words.value(0).startsWith('-')) {
        const QString word = words.takeFirst();
        const QString value = switches.contains(word) || words.isEmpty() ? QString() : words.takeFirst();
        if (word == "-u") {
            command.urls += value;
        } else {
            command.options.push_back({optionNameOf(word), value});
        }
    }
    if (!words.filter(QRegularExpression(R"(\A-\D)")).isEmpty()) {
        return wrongConnection(QObject::tr(
            "an option follows a word that is no option. Put quotes around a password with spaces"));
    }
    command.hasRedisCommand = !words.isEmpty();
    return command;
}

} // namespace herdlock::ops

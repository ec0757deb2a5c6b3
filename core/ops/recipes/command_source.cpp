#include "ops/recipes/command_source.h"

#include "herdlock/store/text.h"
#include "ops/process/run_command.h"

#include <QRegularExpression>

#include <span>

namespace herdlock::ops {
namespace {

/// No argument can carry a zero byte, so bytes with one go as they are printed.
std::string passable(std::string_view bytes) {
    return bytes.find('\0') == std::string_view::npos ? std::string(bytes) : escapeKey(bytes);
}

/// In one pass, so that braces in a key are never filled in themselves.
std::string filledIn(std::string_view argument, const Captures& captures) {
    std::string filled;
    while (!argument.empty()) {
        const auto standsHere = [&](const auto& capture) {
            return argument.starts_with("{" + capture.first + "}");
        };
        const auto capture =
            argument.front() == '{' ? std::ranges::find_if(captures, standsHere) : captures.end();
        const bool found = capture != captures.end();
        filled += found ? passable(capture->second) : std::string(1, argument.front());
        argument.remove_prefix(found ? capture->first.size() + 2 : 1);
    }
    return filled;
}

} // namespace

CommandSource::CommandSource(Arguments command, std::string_view key, Captures captures,
                             const Settings& settings)
    : m_arguments(std::move(command)), m_environment{"HERDLOCK_KEY=" + passable(key)}, m_settings(settings) {
    captures["key"] = key;
    for (std::string& argument : std::span(m_arguments).subspan(1)) {
        argument = filledIn(argument, captures);
    }
}

Result<Value> CommandSource::generate(const std::stop_token& stop) const {
    return runCommand(m_arguments, m_environment, m_settings.timeout.value_or(Policy().longestGeneration), stop)
        .and_then([this](std::string output) {
            return encode(std::move(output), m_settings.encoding.value_or(Encoding::Raw), m_settings.flags);
        });
}

Result<Arguments> splitCommand(const QString& line) {
    static const QRegularExpression piece(
        R"re((\s+)|'([^']*)'|"((?:[^"\\]|\\.)*+)"|\\(.)|([^\s'"\\|&;<>]+)|(.))re");
    static const QRegularExpression escapeInQuotes(R"re(\\(["\\$`]))re");
    enum Group { Blank = 1, SingleQuoted, DoubleQuoted, Escaped, Bare, Stray };
    Arguments arguments;
    bool inArgument = false;
    for (const QRegularExpressionMatch& match : piece.globalMatch(line)) {
        const int group = match.lastCapturedIndex();
        QString text = match.captured(group);
        if (group == Stray) {
            return failure(
                ErrorCode::InvalidArgument,
                QString("|&;<>").contains(text)
                    ? QObject::tr(
                          "The command runs without a shell, so %1 has no meaning. Quote it, or use: sh -c '...'")
                          .arg(text)
                    : QObject::tr("The command has a %1 that is never closed.").arg(text));
        }
        if (group != Blank) {
            arguments.resize(arguments.size() + (inArgument ? 0 : 1));
            arguments.back() +=
                (group == DoubleQuoted ? text.replace(escapeInQuotes, "\\1") : text).toStdString();
        }
        inArgument = group != Blank;
    }
    if (arguments.empty()) {
        return failure(ErrorCode::InvalidArgument, QObject::tr("Type the command that prints the value."));
    }
    return arguments;
}

QString joinCommand(const Arguments& arguments) {
    static const QRegularExpression bare(R"(\A[\w@%+=:,./{}-]+\z)");
    QStringList words;
    for (const std::string& argument : arguments) {
        QString word = shown(argument);
        words += bare.match(word).hasMatch() ? word : "'" + word.replace("'", R"('\'')") + "'";
    }
    return words.join(' ');
}

} // namespace herdlock::ops

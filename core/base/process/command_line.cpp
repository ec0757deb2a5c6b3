#include "base/process/command_line.h"

#include <QRegularExpression>
#include <QStringDecoder>

namespace herdlock::ops {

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
                          "The command runs without a shell, so %1 has no meaning. Quote it, or use: sh -c '... \"$0\" ...' {key}")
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
        // fromStdString() would drop a byte order mark at its start.
        QString word = QStringDecoder(QStringDecoder::Utf8, QStringDecoder::Flag::ConvertInitialBom)(argument);
        words += bare.match(word).hasMatch() ? word : "'" + word.replace("'", R"('\'')") + "'";
    }
    return words.join(' ');
}

} // namespace herdlock::ops

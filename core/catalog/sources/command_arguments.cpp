#include "catalog/sources/command_arguments.h"

#include "base/process/command_line.h"

#include <QRegularExpression>

#include <span>

namespace herdlock::ops {
namespace {

/// The first part of `value` that has a meaning in some language. A dash starts an option, two a comment in
/// SQL, and two dots lead up a path. Modifier letters are left out, because some databases turn them into
/// quotes.
std::optional<QString> activePartOf(const std::string& value) {
    static const QRegularExpression active(R"(\A-|--|\.\.|[^\p{Ll}\p{Lu}\p{Lo}\p{M}\p{Nd}_.:-])");
    const auto found = active.match(QString::fromStdString(value));
    return found.hasMatch() ? std::optional(displayText(found.captured().toStdString())) : std::nullopt;
}

/// It joins its arguments into a script for the shell at the other end.
bool runsSsh(const std::string& argument) {
    static const QRegularExpression ssh(R"((\A|[\s/;&|(])\w*ssh(\s|\z))");
    return QString::fromStdString(argument).contains(ssh);
}

bool isOnePlaceholder(const std::string& argument, const std::string& name) {
    return argument == "{" + name + "}" || argument == "{" + name + "...}";
}

Result<void> checkCapture(const std::string& name, const std::string& value, bool isWhole, bool afterSsh) {
    const auto active = activePartOf(value);
    const auto refuse = [&](const QString& form, const QString& part) {
        return failure(ErrorCode::GeneratorFailed, form.arg("{" + displayText(name) + "}", part));
    };
    if (value.starts_with('-')) {
        return refuse(
            QObject::tr(
                "In this key, %1 starts with '%2' and could be taken for an option, so nothing was run. Have the command read $HERDLOCK_KEY, or give the recipe environment = [\"VALUE=%1\"]."),
            "-");
    }
    if (active && afterSsh) {
        return refuse(
            QObject::tr(
                "In this key, %1 holds '%2', which ssh would pass to a shell as code, so nothing was run. Have a script read $HERDLOCK_KEY and send it on standard input."),
            *active);
    }
    if (active && !isWhole) {
        return refuse(
            QObject::tr(
                "In this key, %1 holds '%2', which could be taken for code inside a longer argument, so nothing was run. Make %1 an argument of its own, as in: sh -c '... \"$0\"' %1"),
            *active);
    }
    return {};
}

} // namespace

Result<void> checkArguments(const Arguments& command, const Placeholders& captures) {
    // A plan asks this of a million keys, and nearly all are harmless anywhere.
    if (std::ranges::none_of(captures,
                             [](const auto& each) { return activePartOf(each.second).has_value(); })) {
        return {};
    }
    bool afterSsh = runsSsh(command.front());
    for (const std::string& argument : std::span(command).subspan(1)) {
        for (const std::string& name : placeholdersIn(argument)) {
            if (const auto value = captures.find(name); value != captures.end()) {
                if (auto safe = checkCapture(name, value->second, isOnePlaceholder(argument, name), afterSsh);
                    !safe) {
                    return safe;
                }
            }
        }
        afterSsh |= runsSsh(argument);
    }
    return {};
}

Result<void> checkMisspeltCaptures(const CommandSource& source, const Placeholders& known) {
    // After $ the braces are a shell's, and after % curl's.
    static const QRegularExpression braced(R"((?<![$%])\{( ?)([A-Za-z_][\w-]*)(?:\.\.\.)?\1\})");
    const QString command = joinCommand(source.command);
    const std::vector<std::string> used =
        placeholdersIn((command + joinCommand(source.environment)).toStdString());
    const bool getsKey = std::ranges::count(used, "key") > 0 || command.contains("HERDLOCK_KEY");
    // In their scripts, any word in braces may be code.
    const bool hasOwnBraces = command.contains(QRegularExpression(R"(\b(\w?awk|[jy]q|sed|xargs)\b| -[cer] )"));
    const auto plain = [](const QString& name) { return name.toLower().remove('_').remove('-'); };
    for (const QRegularExpressionMatch& match : braced.globalMatch(command)) {
        const bool hasSpaces = match.capturedLength(1) > 0;
        const QString typed = plain(match.captured(2));
        const auto isMeant = [&](const auto& capture) {
            const QString name = plain(QString::fromStdString(capture.first));
            const bool isLeftOut = !getsKey && std::ranges::count(used, capture.first) == 0;
            const bool isAlike = typed.size() > 1 && (typed.endsWith(name) || name.endsWith(typed) ||
                                                      std::ranges::is_permutation(typed, name));
            return typed == name ? !hasSpaces || isLeftOut
                                 : isLeftOut && (isAlike || (!hasOwnBraces && name != "key")) && !hasSpaces;
        };
        if ((hasSpaces || !known.contains(match.captured(2).toStdString())) &&
            std::ranges::any_of(known, isMeant)) {
            return failure(
                ErrorCode::InvalidArgument,
                unknownPlaceholder(match.captured().sliced(1).chopped(1).toStdString(), known) + " " +
                    QObject::tr(
                        "If those braces are the program's own, put a space after the first one only."));
        }
    }
    return {};
}

} // namespace herdlock::ops

#include "ops/sources/shell_script.h"

#include <QRegularExpression>

namespace herdlock::ops {
namespace {

/// The characters that mean something after this much of a script.
const char* activeAfter(const QString& start) {
    static const QRegularExpression closedPieces(R"re(\A(?:[^'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*+")*+)re",
                                                 QRegularExpression::DotMatchesEverythingOption);
    // After these, quotes cannot be followed without being a shell.
    static const QRegularExpression nesting(R"(\$[({']|`|<<|#|\beval\b|sh\b.*\s-)");
    const QString open =
        start.contains(nesting) ? QString() : start.mid(closedPieces.match(start).capturedLength());
    if (open.startsWith('\'')) {
        return "'";
    }
    return open.startsWith('"') ? "\"$`\\" : "'\"$`;&|<>()\n";
}

} // namespace

Result<void> checkShellScript(const Arguments& command, const Blanks& captures) {
    static const QRegularExpression shell(R"((\A|/)(a|ba|da|k|z)?sh\z)");
    static const QRegularExpression scriptFlag(R"(\A-[a-z]*c[a-z]*\z)");
    const auto matches = [](const QRegularExpression& form) {
        return [&form](const std::string& word) { return shown(word).contains(form); };
    };
    const auto flag =
        std::find_if(std::ranges::find_if(command, matches(shell)), command.end(), matches(scriptFlag));
    const QString script = command.end() - flag > 1 ? QString::fromStdString(flag[1]) : QString();
    for (const auto& [name, value] : captures) {
        const QString blank = "{" + shown(name) + "}";
        for (qsizetype at = script.indexOf(blank); at >= 0; at = script.indexOf(blank, at + 1)) {
            if (value.find_first_of(activeAfter(script.first(at))) != std::string::npos) {
                return failure(
                    ErrorCode::GeneratorFailed,
                    QObject::tr(
                        "The shell would take this key's %1 for code, so nothing was run. Pass it as an argument: sh -c '... \"$0\"' %1")
                        .arg(blank));
            }
        }
    }
    return {};
}

} // namespace herdlock::ops

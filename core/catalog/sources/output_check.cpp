#include "catalog/sources/output_check.h"

#include "base/values/unpack.h"
#include "herdlock/store/text.h"

#include <QRegularExpression>

namespace herdlock::ops {
namespace {

constexpr std::size_t longestPage = std::size_t{4} * 1024 * 1024;

bool hasPasswordField(std::string_view page) {
    static const QRegularExpression field(R"(<input\b[^<]*?(?<=[\s"'/])type\s*=\s*["']?password\b)",
                                          QRegularExpression::CaseInsensitiveOption);
    // Data that merely holds a form is no web page.
    static const QRegularExpression data(R"(\A\s*(\{\s*"|\[\s*["{\[]|"|[aOs]:\d+:))");
    if (page.find('<') == std::string_view::npos) {
        return false;
    }
    const QString text = QString::fromLatin1(QByteArrayView(page.substr(0, longestPage)));
    return !text.contains(data) && text.contains(field);
}

} // namespace

Result<void> checkOutput(const std::string& output, const OutputRules& rules) {
    const auto wrong = [](const QString& cause) { return failure(ErrorCode::GeneratorFailed, cause); };
    if (trimmed(output).empty()) {
        return rules.allowsEmpty
                   ? Result<void>()
                   : wrong(QObject::tr(
                         "The output is empty. If that is a right value, give the recipe allow_empty = true, or add --allow-empty."));
    }
    const std::string unpacked = output.starts_with("\x1f\x8b") ? unpackDeflate(output, longestPage).bytes : "";
    if (const auto& wanted = rules.mustContain) {
        return output.find(*wanted) != std::string::npos || unpacked.find(*wanted) != std::string::npos
                   ? Result<void>()
                   : wrong(QObject::tr("The output (%1) lacks the text of must_contain.\nThat is: %2")
                               .arg(displaySize(output.size()), displayText(*wanted).left(200)));
    }
    if (hasPasswordField(unpacked.empty() ? output : unpacked)) {
        return wrong(QObject::tr(
            "The output is a web page with a password field, which may be a login page. If right answers have one, give the recipe must_contain = \"a text that only they hold\", or add --must-contain."));
    }
    return {};
}

Result<void> checkMustContain(std::string_view text) {
    if (trimmed(text).empty()) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr("Every answer contains an empty text. Give one that only right answers hold."));
    }
    return {};
}

} // namespace herdlock::ops

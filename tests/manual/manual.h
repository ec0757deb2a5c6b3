#pragma once

#include "tests/support/test_case.h"

#include <QRegularExpression>

namespace herdlock::test {

/// The code blocks in one language on one page of the manual.
inline QByteArrayList examplesOn(const QString& page, const QString& language) {
    const QRegularExpression block("```" + language + "\n(.*?)```",
                                   QRegularExpression::DotMatchesEverythingOption);
    QByteArrayList examples;
    for (const auto& match : block.globalMatch(readFile(SOURCE_DIR "/docs/" + page))) {
        examples += match.captured(1).toUtf8();
    }
    return examples;
}

} // namespace herdlock::test

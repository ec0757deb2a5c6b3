#pragma once

#include "tests/support/test_case.h"

#include <QDirIterator>
#include <QRegularExpression>

namespace herdlock::test {

/// The path of each page of the manual, from the top of the sources.
inline QStringList manualPages() {
    QStringList pages{"README.md", "CHANGELOG.md"};
    for (QDirIterator found(SOURCE_DIR "/docs", {"*.md"}, QDir::Files, QDirIterator::Subdirectories);
         found.hasNext();) {
        pages += QDir(SOURCE_DIR).relativeFilePath(found.next());
    }
    pages.sort();
    return pages;
}

inline QString textOfPage(const QString& page) {
    return readFile(SOURCE_DIR "/" + page);
}

/// The code blocks in one language on one page.
inline QByteArrayList examplesOn(const QString& page, const QString& language) {
    const QRegularExpression block("```" + language + "\n(.*?)```",
                                   QRegularExpression::DotMatchesEverythingOption);
    QByteArrayList examples;
    for (const auto& match : block.globalMatch(textOfPage(page))) {
        examples += match.captured(1).toUtf8();
    }
    return examples;
}

} // namespace herdlock::test

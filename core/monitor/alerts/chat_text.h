#pragma once

#include <QStringList>

namespace herdlock::ops {

/// For Slack and Mattermost. Each word that is not plain prose becomes code, and what could still make a
/// mention or a link of it is written as `\xNN`, which herdlockctl takes back. The words in `trusted` keep
/// their dots.
QString chatText(const QString& text, const QStringList& trusted = {});

/// "A. B. C." as "A (B; C)."
QString asOneSentence(const QString& sentences);

} // namespace herdlock::ops

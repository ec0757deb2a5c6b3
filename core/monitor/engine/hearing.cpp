#include "monitor/engine/hearing.h"

namespace herdlock::ops {

QString Hearing::limitText() const {
    if (whyNoActivity) {
        return *whyNoActivity;
    }
    QStringList sentences;
    if (share < 1) {
        sentences +=
            QObject::tr("To keep to the load limit, Herdlock listens in turns, and hears %L1% of the time.")
                .arg(share * 100, 0, 'f', share < 0.1 ? 1 : 0);
    }
    for (const Error& gap : gaps) {
        sentences += QObject::tr("One node is not heard. %1").arg(displayText(gap));
    }
    return sentences.join(' ');
}

} // namespace herdlock::ops

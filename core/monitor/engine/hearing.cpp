#include "monitor/engine/hearing.h"

namespace herdlock::ops {

QString Hearing::limitText() const {
    if (whyNoActivity) {
        return *whyNoActivity;
    }
    QStringList sentences;
    if (share < 1) {
        sentences += QObject::tr("To keep to the load limit, Herdlock listens only %L1% of the time.")
                         .arg(share * 100, 0, 'f', share < 0.1 ? 1 : 0);
    }
    for (const Error& gap : gaps) {
        sentences += QObject::tr("Herdlock cannot listen to one node. %1").arg(displayText(gap));
    }
    return sentences.join(' ');
}

} // namespace herdlock::ops

#include "base/text/display.h"
#include "base/text/web_address.h"
#include "catalog/profiles/passwords.h"

#include <QUrlQuery>

namespace herdlock::ops {

bool Profile::connectsAs(const Profile& other) const {
    const auto essenceOf = [](const Profile& profile) {
        Profile essence = withoutPasswords(profile);
        essence.group.clear();
        essence.isMonitored = false;
        return essence;
    };
    return essenceOf(*this) == essenceOf(other);
}

Result<QUrl> parseWatcherUrl(const std::string& text) {
    const QString typed = QString::fromStdString(text).trimmed();
    if (typed.isEmpty()) {
        return QUrl();
    }
    QUrl url(typed.contains("://") ? typed : "http://" + typed);
    if (!isWebAddress(url)) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("A watcher's address is a URL such as http://monitor:9479."));
    }
    QUrlQuery others(url);
    others.removeQueryItem("cache");
    if (!url.userInfo().isEmpty() || !others.isEmpty()) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr(
                "A watcher's address is saved in a file, so it takes no login, and no parameter but cache."));
    }
    return url;
}

} // namespace herdlock::ops

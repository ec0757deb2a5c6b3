#include "catalog/sources/secrets.h"

#include "base/keychain/keychain.h"
#include "base/values/json.h"
#include "herdlock/store/text.h"

#include <set>

namespace herdlock::ops {

Result<Placeholders> findSecrets(const std::vector<std::string>& placeholders, const std::stop_token& stop) {
    Placeholders secrets;
    for (const std::string& placeholder : placeholders) {
        const QString name = QString::fromStdString(placeholder).section(':', 1);
        const bool inEnvironment = placeholder.starts_with("env:");
        const std::string value = inEnvironment
                                      ? qgetenv(qPrintable(name)).toStdString()
                                      : keychain::await(keychain::entryOfSecret(name), stop).value_or("");
        if (value.empty()) {
            return failure(
                ErrorCode::InvalidArgument,
                (inEnvironment
                     ? QObject::tr("This needs the environment variable %1, which is not set.")
                     : QObject::tr(
                           "The keychain has no secret '%1'. Store it with: herdlockctl recipes secret %1"))
                    .arg(name));
        }
        secrets[placeholder] = value;
    }
    return secrets;
}

Result<std::string> withSecrets(const std::string& text, const std::stop_token& stop) {
    std::vector<std::string> placeholders;
    std::ranges::copy_if(placeholdersIn(text), std::back_inserter(placeholders), isSecret);
    return findSecrets(placeholders, stop).map([&](const Placeholders& secrets) {
        return std::string(trimmed(fillIn(text, secrets)));
    });
}

std::string withoutSecrets(const std::string& text, const Placeholders& secrets) {
    // The longest first, because one may be part of another.
    std::multimap<std::size_t, std::pair<QByteArray, std::string>, std::greater<>> forms;
    for (const auto& [name, whole] : secrets) {
        const std::string secret(trimmed(whole));
        const std::string quoted = jsonString(secret).value_or("\"\"");
        const std::string json = quoted.substr(1, quoted.size() - 2);
        const std::string phpJson = QByteArray::fromStdString(json).replace('/', "\\/").toStdString();
        for (const std::string& form :
             std::set{secret, percentEncodeAll(secret), displayText(secret).toStdString(), json, phpJson}) {
            forms.emplace(form.size(), std::pair(QByteArray::fromStdString(form), "{" + name + "}"));
        }
    }
    forms.erase(0);
    QByteArray bytes = QByteArray::fromStdString(text);
    for (const auto& [size, form] : forms) {
        bytes.replace(form.first, form.second);
    }
    return bytes.toStdString();
}

Result<void> checkSecretName(const QString& name) {
    const std::string placeholder = "keychain:" + name.toStdString();
    if (placeholdersIn("{" + placeholder + "}") != std::vector{placeholder}) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr("A secret's name is made of letters, digits, dots, dashes and underscores."));
    }
    return {};
}

} // namespace herdlock::ops

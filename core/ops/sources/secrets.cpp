#include "ops/sources/secrets.h"

#include "ops/profiles/keychain.h"

namespace herdlock::ops {

Result<Blanks> findSecrets(const Source& source, const std::stop_token& stop) {
    Blanks secrets;
    for (const std::string& blank : secretsOf(source)) {
        const QString name = QString::fromStdString(blank).section(':', 1);
        const bool inEnvironment = blank.starts_with("env:");
        const std::string value = inEnvironment
                                      ? qgetenv(qPrintable(name)).toStdString()
                                      : keychain::await(keychain::entryOfSecret(name), stop).value_or("");
        if (value.empty()) {
            return failure(
                ErrorCode::InvalidArgument,
                (inEnvironment
                     ? QObject::tr("The recipe needs the environment variable %1, which is not set.")
                     : QObject::tr(
                           "The keychain has no secret '%1'. Store it with: herdlockctl recipes secret %1"))
                    .arg(name));
        }
        secrets[blank] = value;
    }
    return secrets;
}

std::string withoutSecrets(std::string text, const Blanks& secrets) {
    for (const auto& [name, secret] : secrets) {
        const std::string blank = "{" + name + "}";
        for (const std::string& form : {secret, percentEncodeAll(secret), shown(secret).toStdString()}) {
            for (auto at = text.find(form); at != std::string::npos; at = text.find(form, at + blank.size())) {
                text.replace(at, form.size(), blank);
            }
        }
    }
    return text;
}

Result<void> checkSecretName(const QString& name) {
    const std::string blank = "keychain:" + name.toStdString();
    if (blanksIn("{" + blank + "}") != std::vector{blank}) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr("A secret's name is made of letters, digits, dots, dashes and underscores."));
    }
    return {};
}

} // namespace herdlock::ops

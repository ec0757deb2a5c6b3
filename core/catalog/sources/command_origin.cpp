#include "catalog/sources/command_origin.h"

#include "base/process/run_command.h"
#include "catalog/profiles/login.h"
#include "catalog/sources/address.h"
#include "catalog/sources/command_arguments.h"
#include "herdlock/store/text.h"

#include <QProcessEnvironment>
#include <QRegularExpression>

#include <sysexits.h>

#include <span>

namespace herdlock::ops {
namespace {

/// No argument can carry a zero byte, so bytes with one go as they are printed.
std::string passable(std::string_view /*name*/, std::string_view bytes) {
    return bytes.find('\0') == std::string_view::npos ? std::string(bytes) : escapeKey(bytes);
}

/// Many commands are `curl --fail`, which has one status for every HTTP error, and names it in words.
OriginError::Sign signOf(const CommandError& error) {
    constexpr int curlHttpError = 22;
    const auto curlSaid = [&](std::string_view status) {
        return error.status == curlHttpError &&
               error.message.find(std::string("returned error: ").append(status)) != std::string::npos;
    };
    if (error.status == EX_TEMPFAIL || curlSaid("429") || curlSaid("503")) {
        return OriginError::Sign::Overloaded;
    }
    return curlSaid("404") || curlSaid("410") ? OriginError::Sign::NoSuchItem : OriginError::Sign::Failing;
}

class CommandOrigin final : public Origin {
public:
    CommandOrigin(CommandSource source, Placeholders secrets)
        : m_source(std::move(source)), m_secrets(std::move(secrets)) {
        m_source.environment.emplace_back("HERDLOCK_KEY={key}");
        std::ranges::copy(variablesWithPasswords(), std::back_inserter(m_source.environment));
    }

    Answer ask(const Question& question) override {
        if (const auto safe = checkArguments(m_source.command, question.captures); !safe) {
            return failure(safe);
        }
        CommandSource filled = m_source;
        for (std::string& argument : std::span(filled.command).subspan(1)) {
            argument = fillIn(argument, question.captures, passable);
        }
        Placeholders values = question.captures;
        values.insert(m_secrets.begin(), m_secrets.end());
        for (std::string& variable : filled.environment) {
            variable = fillIn(variable, values, passable);
        }
        return runCommand(filled.command, filled.environment, question.timeout, question.stop)
            .map_error([](const CommandError& error) { return OriginError(error, signOf(error)); });
    }

private:
    CommandSource m_source;
    Placeholders m_secrets;
};

} // namespace

Arguments variablesWithPasswords() {
    Arguments names;
    for (const QString& name : QProcessEnvironment::systemEnvironment().keys()) {
        // Each also comes with the name of a profile or a host after it.
        const auto isItsPassword = [&](Login login) { return name.startsWith(login.variable()); };
        if (std::ranges::any_of(Login::all(), isItsPassword) || name.startsWith(watcherTokenVariable)) {
            names.push_back(name.toStdString());
        }
    }
    const auto url = Url::parse(qgetenv("HERDLOCK_URL").toStdString());
    if (!url || !url->password.empty() || !url->sentinel.password.empty()) {
        names.emplace_back("HERDLOCK_URL");
    }
    return names;
}

std::unique_ptr<Origin> originOf(const CommandSource& source, const Placeholders& secrets) {
    return std::make_unique<CommandOrigin>(source, secrets);
}

Result<void> checkVariable(std::string_view variable, const Placeholders& known) {
    static const QRegularExpression start(R"(\A[A-Za-z_]\w*=)");
    if (!start.match(displayText(variable)).hasMatch()) {
        return failure(ErrorCode::InvalidArgument, QObject::tr("Each variable is written NAME=value."));
    }
    const std::size_t sign = variable.find('=');
    return checkNotSpeltOut(variable.substr(0, sign), variable.substr(sign + 1)).and_then([&] {
        return checkPlaceholders(variable, known);
    });
}

} // namespace herdlock::ops

#include "ui/actions/regenerate_dialog.h"

#include "base/process/command_line.h"
#include "ui/actions/encoding_captions.h"
#include "ui/common/theme.h"

namespace herdlock::ui {

using ops::failure;

RegenerateDialog::RegenerateDialog(std::shared_ptr<ops::Session> session, QThreadPool& pool, std::string key,
                                   std::optional<ops::LockReport> lock, QWidget* parent)
    : ActionDialog(std::move(session), lock ? tr("Release and regenerate") : tr("Regenerate"),
                   lock ? lock->name : key, parent),
      m_key(std::move(key)),
      m_lock(std::move(lock)),
      m_planner(pool) {
    const auto recipes = this->session()->recipes().current();
    const auto doubt = recipes->doubtAbout(m_key);
    if (const ops::Recipe* recipe = recipes->find(m_key); recipe != nullptr && !doubt) {
        m_recipe = *recipe;
    }
    if (m_lock) {
        describeLock(*m_lock);
    }
    describe(
        m_lock
            ? tr("Herdlock replaces this lock with its own, rebuilds %1 and stores the value for any callers that are waiting. If another caller takes the lock first, nothing is done.")
                  .arg(ops::displayText(m_key))
            : tr("Herdlock takes the lock %1 and rebuilds the value. The old value stays until the new one is ready.")
                  .arg(ops::displayText(this->session()->lockNames().of(m_key).lockOf(m_key))));
    if (m_lock && m_lock->valueDatabase) {
        describe(tr("The value goes into database %1.").arg(m_lock->valueDatabase.value_or(0)));
    }
    if (doubt) {
        describe(tr("A broken recipe may be the one for this key. %1").arg(*doubt));
    } else if (const auto why = m_recipe ? std::nullopt : recipes->nearMiss(m_key)) {
        describe(*why);
    }
    buildForm();
    finishForm();
    showRelevantRows();
    if (isTyped()) {
        m_command->setFocus();
    }
}

void RegenerateDialog::buildForm() {
    if (m_recipe) {
        m_source->addItem(tr("Recipe: %1").arg(m_recipe->name));
        m_recipeCommand->display(textOf(m_recipe->source).left(300));
        m_origin->display(m_recipe->account());
    }
    m_source->addItem(tr("A command"));
    m_command->setFont(fixedFont());
    m_command->setPlaceholderText("php bin/build.php {key}");
    m_command->setToolTip(tr("It runs without a shell and prints the value. {key} is the key."));
    for (const auto& [name, caption] : encodingCaptions()) {
        m_encoding->addItem(caption);
    }
    m_flags->setPlaceholderText(tr("Automatic: as on the cached value"));
    m_pattern->setFont(fixedFont());
    m_pattern->setText(QString::fromStdString(ops::KeyPattern::exactly(m_key)));
    m_pattern->setToolTip(tr("Such as product:{id} or report:*. The command may use {id}."));

    form().addField(tr("&Source"), m_source, "source");
    form().addField(tr("Runs"), m_recipeCommand, "recipeCommand");
    form().addField(tr("Origin"), m_origin, "origin");
    form().addField(tr("&Command"), m_command, "command");
    form().addField(tr("&TTL"), m_ttl, "ttl");
    form().addField(tr("&Encoding"), m_encoding, "encoding");
    form().addField(tr("&Flags"), m_flags, "flags");
    form().addField({}, m_save, "saveRecipe");
    form().addField(tr("&Name"), m_name, "recipeName");
    form().addField(tr("For &keys"), m_pattern, "pattern");
    connect(m_source, &QComboBox::currentIndexChanged, this, &RegenerateDialog::showRelevantRows);
    connect(m_save, &QCheckBox::toggled, this, &RegenerateDialog::showRelevantRows);
}

void RegenerateDialog::showRelevantRows() {
    const bool typed = isTyped();
    const ops::Settings given = m_recipe && !typed ? m_recipe->settings : ops::Settings();
    m_ttl->setPlaceholderText(given.ttl ? ops::displayText(durationText(*given.ttl))
                                        : tr("Automatic: the usual TTL of similar keys"));
    form().setRowVisible(m_source, m_recipe.has_value());
    form().setRowVisible(m_recipeCommand, !typed);
    form().setRowVisible(m_origin, !typed && session()->profile().nameToConfirm());
    form().setRowVisible(m_command, typed);
    form().setRowVisible(m_encoding, typed || m_formatRefused);
    form().setRowVisible(m_flags,
                         (typed || m_formatRefused) && session()->profile().url.kind == ServerKind::Memcached);
    form().setRowVisible(m_save, typed);
    form().setRowVisible(m_name, typed && m_save->isChecked());
    form().setRowVisible(m_pattern, typed && m_save->isChecked());
}

Result<void> RegenerateDialog::readSettings(ops::Settings& settings) const {
    if (m_encoding->isVisible() && m_encoding->currentIndex() > 0) {
        settings.encoding = static_cast<ops::Encoding>(m_encoding->currentIndex() - 1);
    }
    if (m_flags->isVisible() && !m_flags->text().trimmed().isEmpty()) {
        bool valid = false;
        settings.flags = m_flags->text().toUInt(&valid);
        if (!valid) {
            return failure(ErrorCode::InvalidArgument,
                           tr("The flags must be a whole number from 0 to %1.").arg(UINT32_MAX));
        }
    }
    if (m_ttl->text().trimmed().isEmpty()) {
        return {};
    }
    return parseDuration(m_ttl->text().toStdString()).map([&](Millis ttl) { settings.ttl = ttl; });
}

Result<void> RegenerateDialog::readCommand(ops::RegenerateRequest& request) const {
    auto command = ops::splitCommand(m_command->text()).map([&](ops::Arguments arguments) {
        request.command = std::move(arguments);
    });
    if (!command || !m_save->isChecked()) {
        return command;
    }
    return ops::KeyPattern::parse(m_pattern->text().toStdString())
        .and_then([&](const ops::KeyPattern& pattern) -> Result<void> {
            request.pattern = pattern;
            return pattern.match(m_key)
                       ? Result<void>()
                       : failure(ErrorCode::InvalidArgument,
                                 tr("The pattern does not match %1.").arg(ops::displayText(m_key)) + " " +
                                     pattern.nearMiss(m_key).value_or(""));
        });
}

ops::Planned<ops::RegenerateRequest> RegenerateDialog::readRequest() const {
    ops::RegenerateRequest request{.key = m_key, .triesSource = true};
    if (m_recipe) {
        request.shownSource = m_recipe->source;
    }
    const auto takeLock = [&](const ops::ReleasePlan& plan) { request.replacing = plan; };
    return (isTyped() ? readCommand(request) : Result<void>())
        .and_then([&] { return readSettings(request.settings); })
        .map_error(ops::Outcome::of)
        .and_then([&] { return m_lock ? planReleaseOf(*m_lock).map(takeLock) : ops::Planned<void>(); })
        .map([&] { return request; });
}

void RegenerateDialog::submit() {
    const auto request = readRequest();
    if (!request) {
        refuse(request.error().message);
        return;
    }
    std::optional<ops::Recipe> toSave;
    if (isTyped() && m_save->isChecked()) {
        toSave = {.name = m_name->text().trimmed(),
                  .pattern = request->pattern,
                  .source = ops::CommandSource{request->command},
                  .settings = request->settings,
                  .caches = {session()->profile().title()}};
        // So that later runs lock as this application does.
        if (m_lock && m_lock->identity().convention->lockName().value_or(LockName()) != LockName()) {
            toSave->convention = m_lock->identity().convention->name;
        }
    }
    const auto plan = [session = session(), request = *request, toSave](const Job& job) {
        auto planned = planRegenerate(*session, request, job.stopToken());
        const auto savable = planned && toSave ? session->recipes().checkNew(*toSave) : Result<void>();
        return savable ? std::move(planned) : tl::unexpected(ops::Outcome::of(savable.error()));
    };
    m_planner.run(
        plan, [this, toSave, approval = approval()](const ops::Planned<ops::RegeneratePlan>& planned) {
            if (!planned) {
                m_formatRefused |= planned.error().kind == ops::Outcome::Kind::FormatMismatch;
                showRelevantRows();
                refuse(planned.error().message);
                return;
            }
            start({tr("Regenerating %1…").arg(ops::displayText(m_key)),
                   [session = session(), plan = *planned, toSave, approval](const std::stop_token& cancel) {
                       ops::Outcome outcome = applyRegenerate(*session, plan, approval, cancel);
                       // Only a command that has worked becomes a recipe.
                       if (const auto saved =
                               outcome.succeeded() && toSave ? session->recipes().add(*toSave) : Result<void>();
                           !saved) {
                           outcome.message +=
                               "\n" + tr("The recipe was not saved. %1").arg(ops::displayText(saved.error()));
                       }
                       return outcome;
                   }});
        });
}

} // namespace herdlock::ui

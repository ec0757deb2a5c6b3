#include "ui/keys/convention_dialog.h"

#include "ui/common/theme.h"

namespace herdlock::ui {

ConventionDialog::ConventionDialog(std::shared_ptr<ops::Session> session, QThreadPool& pool,
                                   const std::string& key, QWidget* parent)
    : QDialog(parent),
      m_session(std::move(session)),
      m_reader(pool),
      m_writer(pool),
      m_matches(
          new CellsTable({{tr("Key")}, {tr("Would be"), 130}, {tr("Guards"), 190}}, tr("Keys that match"))) {
    setWindowTitle(tr("Treat keys like this as locks"));
    m_form = newForm();
    m_matches->setCompact(5);
    QVBoxLayout* column = dialogColumn(this, 620);
    column->addWidget(new Label(windowTitle(), "title"));
    column->addWidget(
        new Label(tr("A key is a lock only if both its name and its value fit. Nothing on the server changes."),
                  "muted"));
    column->addLayout(m_form);
    column->addWidget(m_summary);
    column->addWidget(m_matches);
    column->addWidget(m_problem);
    column->addLayout(dialogButtons(this, m_save));
    m_save->setEnabled(false);

    m_typing.setSingleShot(true);
    m_typing.callOnTimeout(this, &ConventionDialog::search);
    // A glimpse is not worth a whole sweep of a large cache.
    m_patience.setSingleShot(true);
    m_patience.callOnTimeout(&m_reader, &JobRunner::requestStop);
    m_reader.run(
        [session = m_session, key](Job&) { return session->inspector().head(key, ops::longestLockValue); },
        [this, key](const Lookup<Head>& head) {
            // A lock may be gone by now, and its name still makes a start.
            const Head anyToken{.facts = {.type = KeyType::String}, .value = std::string("1")};
            fill(ops::ConventionDraft::of(key, head.value_or(std::nullopt).value_or(anyToken),
                                          m_session->profile().url.kind));
        });
}

Form* ConventionDialog::newForm() {
    m_like->addItem(tr("As this regular expression says"), QString());
    for (const auto& convention : ops::Conventions::shipped()) {
        if (!convention->pattern || convention->neverDeleted) {
            m_like->addItem(tr("As those of %1").arg(convention->title), convention->name);
        }
    }
    m_pattern->setToolTip(tr("{key} is the key that it guards, {word} any part with a name, * anything."));
    m_guards->setPlaceholderText(tr("{key}, if the pattern has it; or else no key"));
    m_value->setPlaceholderText(tr("An empty value"));
    m_expect->setPlaceholderText(tr("The library's, or 20s. A lock held for longer is stale"));
    auto* form = new Form;
    form->addField(tr("&Name"), m_name, "name");
    form->addField(tr("&Pattern"), m_pattern, "pattern");
    form->addField(tr("&Guards"), m_guards, "guards");
    form->addField(tr("Va&lues"), m_like, "like");
    form->addField(tr("&Expression"), m_value, "value");
    form->addField(tr("E&xpected time"), m_expect, "expect");
    for (QLineEdit* field : {m_pattern, m_guards, m_value, m_expect}) {
        field->setFont(field == m_expect ? font() : fixedFont());
        connect(field, &QLineEdit::textChanged, this, &ConventionDialog::check);
    }
    connect(m_like, &QComboBox::currentIndexChanged, this, &ConventionDialog::check);
    return form;
}

void ConventionDialog::fill(const ops::ConventionDraft& guess) {
    m_type = guess.type;
    m_name->setText(guess.name);
    m_pattern->setText(QString::fromStdString(guess.pattern));
    m_value->setText(QString::fromStdString(guess.value));
    m_like->setCurrentIndex(std::max(m_like->findData(QString::fromStdString(guess.like)), 0));
    m_pattern->setFocus();
    check();
}

ops::ConventionDraft ConventionDialog::draft() const {
    return {.name = m_name->text().trimmed(),
            .pattern = m_pattern->text().toStdString(),
            .guards = m_guards->text().toStdString(),
            .like = m_like->currentData().toString().toStdString(),
            .value = m_value->text().toStdString(),
            .type = m_type,
            .expect = m_expect->text().trimmed().toStdString()};
}

void ConventionDialog::check() {
    const auto convention = draft().read();
    m_form->setRowVisible(m_value, m_like->currentIndex() == 0);
    m_problem->say(Tone::Bad, convention ? QString() : ops::shown(convention.error()));
    m_save->setEnabled(convention.has_value());
    m_reader.drop();
    m_summary->display(tr("Keys that match"));
    m_matches->setRows({});
    m_matches->emptyState().explain({}, convention ? tr("Looking…") : QString());
    m_typing.start(300ms);
}

void ConventionDialog::search() {
    if (const auto convention = draft().read()) {
        m_patience.start(3s);
        m_reader.run(
            [session = m_session, convention = *convention](const Job& job) {
                return ops::ConventionPreview::of(*session, convention, job.stopToken());
            },
            std::bind_front(&ConventionDialog::showPreview, this));
    }
}

void ConventionDialog::showPreview(const ops::ConventionPreview& preview) {
    const ops::Masks masks = m_session->masks();
    CellsTable::Rows rows;
    for (const auto& [name, isLock, guards] : preview.matches) {
        rows.push_back(
            {name,
             {{masks.shown(name), isLock ? Tone::Plain : Tone::Muted, Cell::Form::Name},
              isLock
                  ? Cell{tr("a lock"), Tone::Good}
                  : Cell{.text = tr("left out"), .tone = Tone::Muted, .toolTip = tr("Its value does not fit")},
              {isLock ? masks.shown(guards.value_or("")) : QString(), Tone::Muted, Cell::Form::Name}}});
    }
    const auto locks = std::ranges::count(preview.matches, true, &ops::ConventionPreview::Match::isLock);
    m_summary->display((preview.whole ? tr("Keys that match: %L1, of which locks: %L2")
                                      : tr("Keys that match: at least %L1, of which locks: %L2"))
                           .arg(rows.size())
                           .arg(locks));
    m_matches->emptyState().explain({}, preview.problem ? ops::shown(*preview.problem)
                                                        : tr("None was found just now."));
    m_matches->setRows(std::move(rows));
}

void ConventionDialog::accept() {
    m_save->setEnabled(false);
    m_writer.run([session = m_session,
                  draft = draft()](Job&) { return session->conventions().add(draft.name, draft.fields()); },
                 [this, name = draft().name](const Result<void>& added) {
                     m_save->setEnabled(true);
                     m_problem->say(Tone::Bad, added ? QString() : ops::shown(added.error()));
                     if (added) {
                         emit saved(name);
                         done(Accepted);
                     }
                 });
}

} // namespace herdlock::ui

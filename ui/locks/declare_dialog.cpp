#include "ui/locks/declare_dialog.h"

#include "base/process/command_line.h"
#include "ui/common/dialog_body.h"
#include "ui/common/theme.h"

namespace herdlock::ui {
namespace {

using ops::LockKind;

/// The first choices of values. Those of the shipped conventions follow.
enum ValueChoice { AnyValue, ByExpression };

} // namespace

DeclareDialog::DeclareDialog(std::shared_ptr<ops::Session> session, MonitorFeed& monitor,
                             ActivityList& activities, QThreadPool& pool, const std::string& key,
                             QWidget* parent)
    : QDialog(parent),
      m_session(std::move(session)),
      m_monitor(monitor),
      m_activities(activities),
      m_sampler(pool),
      m_searcher(pool),
      m_writer(pool),
      m_matches(
          new CellsTable({{tr("Key")}, {tr("Would be"), 130}, {tr("Guards"), 190}}, tr("Keys that match"))) {
    setWindowTitle(tr("Declare a family of keys"));
    m_form = newForm();
    m_matches->setCompact(4);
    auto* body = new QVBoxLayout;
    body->setSpacing(12);
    body->addLayout(m_form);
    body->addWidget(m_summary);
    body->addWidget(m_matches);
    QVBoxLayout* column = dialogColumn(this, 640);
    column->addWidget(new Label(windowTitle(), "title"));
    column->addWidget(new DialogBody(body, this));
    column->addWidget(m_consequence);
    column->addWidget(m_problem);
    column->addLayout(dialogButtons(this, m_save));

    m_typing.setSingleShot(true);
    m_typing.callOnTimeout(this, &DeclareDialog::search);
    // A glimpse is not worth a whole sweep of a large cache.
    m_patience.setSingleShot(true);
    m_patience.callOnTimeout(&m_searcher, &JobRunner::requestStop);
    fill(ops::ConventionDraft::of(m_session->lockNames(), key, m_monitor.locksIn(*m_session)->named(key)));
    m_sampler.run(
        [session = m_session, key](Job&) { return session->inspector().head(key, ops::longestLockValue); },
        [this](Lookup<Head> found) {
            if (const Head* head = presentIn(found); head != nullptr && m_value->text().isEmpty()) {
                m_type = head->facts.type == KeyType::String ? "" : nameOf(head->facts.type);
                m_value->setText(QString::fromStdString(ops::shapeLike(head->value.bytes)));
            }
        });
}

Form* DeclareDialog::newForm() {
    m_kind->setPlaceholderText(tr("Choose what these keys are"));
    m_kind->addItem(tr("Rebuild locks: each guards the rebuild of a cached value"),
                    static_cast<int>(LockKind::Rebuild));
    m_kind->addItem(tr("Job locks: each keeps two workers from running at once"),
                    static_cast<int>(LockKind::Job));
    m_kind->addItem(tr("Data: they are not locks"), static_cast<int>(LockKind::Data));
    m_like->addItem(tr("Any value"));
    m_like->addItem(tr("Only values that match an expression"));
    for (const auto& convention : ops::Conventions::shipped()) {
        if (!convention->pattern || convention->neverDeleted) {
            m_like->addItem(tr("Only values like those of %1").arg(convention->title), convention->name);
        }
    }
    m_pattern->setToolTip(tr("{key} is the key that it guards, {word} any part with a name, * anything."));
    m_guards->setPlaceholderText(tr("As the lock's name says"));
    m_guards->setToolTip(tr("The cached key, made of the pattern's {words}."));
    m_value->setPlaceholderText(tr("An empty value"));
    m_time = newTimeField();
    auto* form = new Form;
    form->addField(tr("&Pattern"), m_pattern, "pattern");
    form->addField(tr("These keys &are"), m_kind, "kind");
    form->addField(tr("Longest &hold"), m_time, "time");
    form->addField(tr("&Guards"), m_guards, "guards");
    form->addField(tr("Va&lues"), m_like, "like");
    form->addField(tr("&Expression"), m_value, "value");
    form->addField(tr("&Name"), m_name, "name");
    for (QLineEdit* field : {m_pattern, m_guards, m_value}) {
        field->setFont(fixedFont());
    }
    connect(m_pattern, &QLineEdit::textChanged, this, &DeclareDialog::nameAfterPattern);
    for (QLineEdit* field : {m_pattern, m_guards, m_value, m_expect}) {
        connect(field, &QLineEdit::textChanged, this, &DeclareDialog::check);
    }
    for (QComboBox* box : {m_kind, m_like}) {
        connect(box, &QComboBox::currentIndexChanged, this, &DeclareDialog::check);
    }
    return form;
}

QWidget* DeclareDialog::newTimeField() {
    m_expect->setObjectName("expect");
    m_expect->setAccessibleName(tr("Longest hold"));
    m_expect->setPlaceholderText(tr("How long a live holder may keep one, such as 2m"));
    m_holdTimes->setObjectName("holdTimes");
    m_suggest->setAutoDefault(false);
    connect(m_suggest, &QPushButton::clicked, this,
            [this] { m_expect->setText(QString::fromStdString(durationText(m_suggestion))); });
    auto* field = new QWidget;
    auto* row = new QHBoxLayout;
    row->addWidget(m_expect);
    row->addWidget(m_suggest);
    auto* column = new QVBoxLayout(field);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addLayout(row);
    column->addWidget(m_holdTimes);
    field->setFocusPolicy(Qt::ClickFocus);
    field->setFocusProxy(m_expect);
    return field;
}

void DeclareDialog::fill(const ops::ConventionDraft& guess) {
    m_saved = guess.isSaved ? std::optional(guess) : std::nullopt;
    m_pattern->setText(QString::fromStdString(guess.pattern));
    m_guards->setText(QString::fromStdString(guess.guards));
    m_expect->setText(QString::fromStdString(guess.expect));
    m_kind->setCurrentIndex(guess.kind ? m_kind->findData(static_cast<int>(*guess.kind)) : -1);
    m_like->setCurrentIndex(guess.like.empty() ? AnyValue
                                               : m_like->findData(QString::fromStdString(guess.like)));
    check();
    if (guess.kind && guess.kind != LockKind::Data) {
        m_expect->setFocus();
    } else {
        m_kind->setFocus();
    }
}

void DeclareDialog::offer(const ops::HoldTimes& times) {
    m_offered.emplace(m_pattern->text(), times);
    m_expect->setText(QString::fromStdString(durationText(times.suggestion())));
    check();
}

ops::ConventionDraft DeclareDialog::draft() const {
    const auto kind = m_kind->currentIndex() < 0
                          ? std::nullopt
                          : std::optional(static_cast<LockKind>(m_kind->currentData().toInt()));
    return {.name = m_name->text().trimmed(),
            .kind = kind,
            .pattern = m_pattern->text().trimmed().toStdString(),
            .expect = kind == LockKind::Data ? "" : m_expect->text().trimmed().toStdString(),
            .guards = kind == LockKind::Rebuild ? m_guards->text().trimmed().toStdString() : "",
            .like = m_like->currentData().toString().toStdString(),
            .value = m_like->currentIndex() == ByExpression ? std::optional(m_value->text().toStdString())
                                                            : std::nullopt,
            .type = m_type};
}

// With another pattern it is a new declaration, so that the other keys of the saved one keep theirs.
bool DeclareDialog::changesSaved() const {
    return m_saved && m_saved->pattern == draft().pattern;
}

void DeclareDialog::nameAfterPattern() {
    m_name->setEnabled(!changesSaved());
    if (m_saved && changesSaved()) {
        m_name->setText(m_saved->name);
    } else if (!m_name->isModified()) {
        m_name->setText(ops::freeNameFor(m_pattern->text(), m_session->conventions().current()->all));
    }
}

void DeclareDialog::check() {
    ops::ConventionDraft wanted = draft();
    const auto kind = wanted.kind;
    // The preview helps to choose the kind, so it cannot wait for one.
    wanted.kind = kind.value_or(LockKind::Job);
    const auto convention = wanted.read();
    m_form->setRowVisible(m_time, kind != LockKind::Data);
    m_form->setRowVisible(m_guards, kind == LockKind::Rebuild);
    m_form->setRowVisible(m_value, m_like->currentIndex() == ByExpression);
    if (convention) {
        m_problem->say(Tone::Warning, kind ? warningOfStale(*convention) : QString());
    } else {
        m_problem->say(Tone::Bad, ops::displayText(convention.error()));
    }
    m_save->setEnabled(convention && kind);
    m_consequence->display(consequence());
    showHoldTimes(convention.value_or(ops::Convention()));
    m_searcher.drop();
    m_summary->display(tr("Keys that match"));
    m_matches->setRows({});
    m_matches->emptyState().explain({}, convention ? tr("Looking…") : QString());
    m_typing.start(300ms);
}

QString DeclareDialog::consequence() const {
    const ops::ConventionDraft wanted = draft();
    const auto longest = parseDuration(wanted.expect);
    QStringList sentences;
    if (changesSaved()) {
        sentences += tr("This changes the declaration '%1', for all of its keys.").arg(wanted.name);
    }
    if (wanted.kind == LockKind::Data) {
        sentences += tr("They will not be listed as locks, and cannot be released.");
    } else if (wanted.kind && (longest || wanted.kind == LockKind::Rebuild)) {
        sentences +=
            tr("One that is not renewed becomes stale after %1, and can then be released without force.")
                .arg(ops::displayText(longest.value_or(ops::longestRebuild)));
    } else if (wanted.kind) {
        sentences += tr("Without a longest hold time, none of them becomes stale.");
    }
    return (sentences << tr("This applies to every cache. Nothing on the server changes.")).join(' ');
}

QString DeclareDialog::warningOfStale(const ops::Convention& convention) const {
    const auto limit = convention.kind == LockKind::Rebuild ? convention.expect.value_or(ops::longestRebuild)
                                                            : convention.expect;
    const ops::LockReport* oldest = nullptr;
    std::size_t count = 0;
    for (const ops::LockReport& lock : m_monitor.locksIn(*m_session)->snapshot().locks) {
        if (limit && lock.evidence.unchanged > limit && lock.verdict() != ops::Verdict::Stale &&
            !lock.identity().token && convention.partsOf(lock.name)) {
            oldest = count++ == 0 || lock.evidence.unchanged > oldest->evidence.unchanged ? &lock : oldest;
        }
    }
    return oldest == nullptr
               ? QString()
               : tr("Locks that are already older than this, and may become stale at once: %L1. The oldest is %2, at %3.")
                     .arg(count)
                     .arg(oldest->title, ops::displaySeconds(oldest->evidence.unchanged.value_or(0ms)));
}

void DeclareDialog::showHoldTimes(const ops::Convention& convention) {
    const auto times = m_offered && m_offered->first == m_pattern->text()
                           ? m_offered->second
                           : ops::HoldTimes::of(convention, m_monitor.locksIn(*m_session)->snapshot().finished);
    m_suggest->setVisible(times.has_value());
    if (!times) {
        m_holdTimes->display(tr("None of these locks has ended while this connection was open."));
        return;
    }
    m_suggestion = times->suggestion();
    m_suggest->setText(tr("Use %1").arg(ops::displayText(m_suggestion)));
    m_holdTimes->display(
        tr("Locks that have ended so far: %L1. Half were held for at least %2, and the longest for at least %3.")
            .arg(times->count)
            .arg(ops::displayText(times->median), ops::displayText(times->longest)));
}

void DeclareDialog::search() {
    ops::ConventionDraft wanted = draft();
    wanted.kind = wanted.kind.value_or(LockKind::Job);
    if (const auto convention = wanted.read()) {
        m_patience.start(3s);
        m_searcher.run(
            [session = m_session, convention = *convention](const Job& job) {
                return ops::ConventionPreview::of(*session, convention, job.stopToken());
            },
            std::bind_front(&DeclareDialog::showPreview, this));
    }
}

void DeclareDialog::showPreview(const ops::ConventionPreview& preview) {
    const ops::Masks masks = m_session->masks();
    const auto kind = draft().kind;
    const Cell covered = kind ? Cell{titleOf(*kind).toLower(), Tone::Good} : Cell{tr("included")};
    const Cell leftOut{
        .text = tr("left out"), .tone = Tone::Muted, .toolTip = tr("Its type or value does not fit")};
    CellsTable::Rows rows;
    for (const auto& [name, fits, guards] : preview.matches) {
        rows.push_back(
            {name,
             {{masks.displayText(name), fits ? Tone::Plain : Tone::Muted, Cell::Form::Name},
              fits ? covered : leftOut,
              {fits && kind == LockKind::Rebuild ? masks.displayText(guards.value_or("")) : QString(),
               Tone::Muted, Cell::Form::Name}}});
    }
    m_summary->display(
        (preview.whole ? tr("Keys that match: %L1") : tr("Keys that match: at least %L1"))
            .arg(std::ranges::count(preview.matches, true, &ops::ConventionPreview::Match::fits)));
    m_matches->emptyState().explain({}, preview.problem ? ops::displayText(*preview.problem)
                                                        : tr("None was found just now."));
    m_matches->setRows(std::move(rows));
}

void DeclareDialog::accept() {
    m_save->setEnabled(false);
    const auto save = [session = m_session, draft = draft(), isSaved = changesSaved()](Job&) {
        ops::ConventionBook& book = session->conventions();
        return isSaved ? book.change(draft.name, draft.fields()) : book.add(draft.name, draft.fields());
    };
    m_writer.run(save, [this, name = draft().name](const Result<void>& saved) {
        m_save->setEnabled(true);
        m_problem->say(Tone::Bad, saved ? QString() : ops::displayText(saved.error()));
        if (saved) {
            m_activities.notify(
                Tone::Good,
                tr("Saved the declaration '%1'. To take it back, run: herdlockctl conventions remove %2")
                    .arg(name, ops::joinCommand({name.toStdString()})));
            m_monitor.refresh();
            done(Accepted);
        }
    });
}

} // namespace herdlock::ui

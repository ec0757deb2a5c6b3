#include "ui/keys/key_detail.h"

#include "ui/actions/verdict_look.h"
#include "ui/recipes/recipe_fact.h"

namespace herdlock::ui {
namespace {

bool seemsUnchanged(const ops::KeyRow& a, const ops::KeyRow& b) {
    const bool sameExpiry =
        a.expiry && b.expiry ? std::chrono::abs(*a.expiry - *b.expiry) < 1500ms : a.expiry == b.expiry;
    return sameExpiry && a.size == b.size && a.type == b.type;
}

} // namespace

KeyDetail::KeyDetail(std::shared_ptr<ops::Session> session, const MonitorFeed& monitor, QThreadPool& pool,
                     const Actions& actions)
    : DetailPane(
          tr("No key selected"),
          tr("Select one to see its value. To open a key that is not listed, type its full name in the filter and press Enter.")),
      m_session(std::move(session)),
      m_monitor(monitor),
      m_reader(pool),
      m_value(new ValueView(m_session, pool, ValueView::Size::InPane)) {
    auto* badges = new QHBoxLayout;
    badges->addWidget(m_state);
    badges->addWidget(m_lockState);
    badges->addStretch();

    body().addWidget(m_name);
    body().addLayout(badges);
    body().addWidget(m_problem);
    body().addWidget(m_facts);
    body().addWidget(newFrame("rule"));
    body().addWidget(m_value, 1);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(buttonFor(actions.regenerate, "primary"));
    buttons->addWidget(buttonFor(actions.invalidate));
    auto* more = new QHBoxLayout;
    more->addWidget(buttonFor(actions.watch, "compact"));
    more->addWidget(buttonFor(actions.declare, "compact"), 1);
    footer().addLayout(more);
    footer().addLayout(buttons);
}

void KeyDetail::setKey(const std::string& key) {
    if (std::exchange(m_key, key) == key) {
        return;
    }
    m_row.reset();
    m_preview.reset();
    m_missing = false;
    m_name->display(m_session->masks().displayText(key));
    m_problem->clear();
    setFilled(true);
    showFacts();
    showPreview();
    reload();
}

void KeyDetail::reload() {
    load(std::nullopt);
}

void KeyDetail::check() {
    if (m_key && !m_reader.isBusy()) {
        load(m_row);
    }
}

KeyDetail::Reading KeyDetail::read(const ops::Session& session, const std::string& key,
                                   const std::optional<ops::KeyRow>& known) {
    const auto facts = session.inspector().facts({&key, 1}, Detail::Full).front();
    if (const auto present = facts.value_or(std::nullopt)) {
        const auto row = ops::KeyRow::of({}, *present, session.clock()->now());
        if (known && seemsUnchanged(*known, row)) {
            return {known, std::nullopt};
        }
        const auto head = session.inspector().head(key, ops::previewLimit);
        if (const auto value = head.value_or(std::nullopt)) {
            return {row, ops::Preview::of(*value)};
        }
        return {head.map([](const auto&) { return std::optional<ops::KeyRow>(); }), std::nullopt};
    }
    return {facts.map([](const auto&) { return std::optional<ops::KeyRow>(); }), std::nullopt};
}

void KeyDetail::load(const std::optional<ops::KeyRow>& known) {
    if (!m_key) {
        return;
    }
    m_reader.run([session = m_session, key = *m_key, known](Job&) { return read(*session, key, known); },
                 [this](Reading reading) {
                     m_problem->say(Tone::Bad,
                                    reading.row ? QString()
                                                : m_session->masks().in(ops::displayText(reading.row.error())));
                     if (reading.row) {
                         m_row = *reading.row;
                         m_missing = !m_row;
                         if (reading.preview || m_missing) {
                             m_preview = std::move(reading.preview);
                             showPreview();
                         }
                     }
                     showFacts();
                     emit loaded();
                 });
}

const ops::LockReport* KeyDetail::lock() const {
    const std::string key = m_key.value_or("");
    const ops::LockReport* guard = m_monitor.locksIn(*m_session)->guarding(key);
    return guard != nullptr ? guard : m_monitor.locksIn(*m_session)->named(key);
}

void KeyDetail::showFacts() {
    const std::string key = m_key.value_or("");
    const Ttl ttl = m_row ? m_row->ttlAt(m_session->clock()->now()) : std::nullopt;
    const ops::LockReport* held = lock();
    if (held != nullptr && held->name == key) {
        m_state->setPill({held->isOnlyPossible() ? tr("May be a lock") : tr("Is a lock"), Tone::Muted, false});
    } else if (!m_row) {
        m_state->setPill({m_missing ? tr("Not cached") : tr("Reading…")});
    } else {
        m_state->setPill(ttl && *ttl <= m_session->refreshWindowOf(key)
                             ? Pill{tr("Due for refresh"), Tone::Warning}
                             : Pill{tr("Cached"), Tone::Good});
    }
    m_lockState->setPill(held == nullptr ? Pill()
                                         : Pill{tr("%1 lock").arg(pillOf(*held).text), pillOf(*held).tone});

    const QString left = m_row && m_row->hidesTtl ? ops::unknownTtl() : ops::displayCountdown(ttl);
    const std::string lockName = held == nullptr ? "" : held->name;
    const auto recipes = m_session->recipes().current();
    const ops::Recipe* recipe = recipes->find(key);
    m_facts->setFacts(
        {{tr("TTL"), m_row ? left : QString()},
         {tr("Format"), m_preview ? m_preview->format : QString()},
         {tr("Length"), m_preview ? m_preview->length : QString()},
         {tr("Node"),
          m_row ? QString::fromStdString(m_session->inspector().nodes().at(m_row->node)) : QString()},
         {.name = tr("Lock"),
          .value = held == nullptr ? QString() : held->title,
          .follow = [this, lockName] { emit lockRequested(lockName); }},
         recipeFact(recipe == nullptr ? std::nullopt : std::optional(recipe->name),
                    std::bind_front(&KeyDetail::recipeRequested, this))});
}

void KeyDetail::showPreview() {
    m_value->display(m_key.value_or(""), m_preview,
                     m_missing ? tr("There is no value. Regenerate builds one.") : QString());
}

} // namespace herdlock::ui

#include "ui/shell/workspace.h"

#include "diagnosis/health/finding_text.h"
#include "ui/audit/audit_page.h"
#include "ui/health/overview_page.h"
#include "ui/keys/keys_page.h"
#include "ui/locks/locks_page.h"
#include "ui/recipes/recipes_page.h"
#include "ui/shell/desktop_notice.h"
#include "ui/warming/warming_page.h"

namespace herdlock::ui {

Workspace::Workspace(const std::shared_ptr<ops::Session>& session, ActivityList& activities,
                     std::optional<WarmTicket>& warmRun, QSettings& settings, QThreadPool& pool)
    : m_session(session),
      m_activities(activities),
      m_warmRun(warmRun),
      m_settings(settings),
      m_pool(pool),
      m_monitor(session, pool) {
    auto* row = new QVBoxLayout(m_outageRow);
    row->setContentsMargins(20, 16, 20, 0);
    row->addWidget(m_outage);
    m_outage->setObjectName("outage");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_outageRow);
    column->addWidget(m_stack, 1);
    m_outageRow->hide();

    connect(&m_monitor, &MonitorFeed::serverRead, this, &Workspace::showConnection);
    connect(&m_monitor, &MonitorFeed::updated, this, &Workspace::alert);
    connect(&activities, &ActivityList::finished, &m_monitor, &MonitorFeed::refresh);
}

Workspace::~Workspace() {
    // The pages refer to the monitor, which as a member would go before any child does.
    delete m_stack;
}

template <class Target, class... Arguments, class Act>
auto Workspace::leadTo(PageId id, Act act) {
    return [this, id, act](const Arguments&... arguments) {
        emit pageRequested(id);
        std::invoke(act, static_cast<Target&>(page(id)), arguments...);
    };
}

Page* Workspace::newPage(PageId id) {
    const auto showLock = leadTo<LocksPage, std::optional<std::string>>(PageId::Locks, &LocksPage::reveal);
    const auto showKey = leadTo<KeysPage, std::string>(PageId::Keys, &KeysPage::reveal);
    const auto showRecipe = leadTo<RecipesPage, QString>(PageId::Recipes, &RecipesPage::reveal);
    const auto warm = leadTo<WarmingPage, std::optional<KeySupply>>(
        PageId::Warming, [](WarmingPage& warming, const std::optional<KeySupply>& supply) {
            if (supply) {
                warming.offer(*supply);
            }
        });
    switch (id) {
    case PageId::Overview: {
        auto* overview = new OverviewPage(m_session, m_monitor, m_activities, m_pool, m_stack);
        connect(overview, &OverviewPage::lockRequested, this, showLock);
        connect(overview, &OverviewPage::keyRequested, this, showKey);
        connect(overview, &OverviewPage::listRequested, this,
                leadTo<KeysPage, ops::KeySelection>(PageId::Keys, &KeysPage::list));
        connect(overview, &OverviewPage::familiesRequested, this,
                leadTo<KeysPage>(PageId::Keys, &KeysPage::showFamilies));
        connect(overview, &OverviewPage::warmRequested, this, warm);
        connect(overview, &OverviewPage::correctionRequested, this, &Workspace::correctionRequested);
        return overview;
    }
    case PageId::Locks: {
        auto* locks = new LocksPage(m_session, m_monitor, m_activities, m_pool, m_stack);
        connect(locks, &LocksPage::keyRequested, this, showKey);
        connect(locks, &LocksPage::recipeRequested, this, showRecipe);
        return locks;
    }
    case PageId::Keys: {
        auto* keys = new KeysPage(m_session, m_monitor, m_activities, m_pool, m_stack);
        connect(keys, &KeysPage::lockRequested, this, showLock);
        connect(keys, &KeysPage::warmRequested, this, warm);
        connect(keys, &KeysPage::recipeRequested, this, showRecipe);
        return keys;
    }
    case PageId::Warming: {
        auto* warming = new WarmingPage(m_session, m_activities, m_warmRun, m_pool, m_stack);
        connect(warming, &WarmingPage::failingChanged, this,
                [this](int keys) { emit alertsChanged(PageId::Warming, keys); });
        return warming;
    }
    case PageId::Recipes: {
        auto* recipes = new RecipesPage(m_session, m_activities, m_pool, m_stack);
        connect(recipes, &RecipesPage::warmRequested, this, warm);
        return recipes;
    }
    default: {
        auto* audit = new AuditPage(m_session, m_activities, m_pool, m_stack);
        connect(&m_activities, &ActivityList::finished, audit, &AuditPage::refresh);
        return audit;
    }
    }
}

Page& Workspace::page(PageId id) {
    Page*& built = m_pages[id];
    if (built == nullptr) {
        built = newPage(id);
        built->restoreLayout(m_settings.value("pages/" + built->objectName()).toList());
        connect(built, &Page::statusChanged, this, &Workspace::statusChanged);
        m_stack->addWidget(built);
    }
    return *built;
}

void Workspace::showPage(PageId id) {
    m_stack->setCurrentWidget(&page(id));
    currentPage()->setFocus();
    showConnection();
}

void Workspace::showConnection() {
    const auto& server = m_monitor.snapshot().server;
    m_outage->say(Tone::Bad, server
                                 ? QString()
                                 : tr("%1 What you see is the last known state. Herdlock reconnects by itself.")
                                       .arg(ops::displayText(server.error())));
    // The Overview says it in a finding.
    m_outageRow->setVisible(!server && qobject_cast<OverviewPage*>(currentPage()) == nullptr);
    for (const auto& [id, built] : m_pages) {
        built->setOutdated(!server);
    }
    emit statusChanged();
}

void Workspace::alert() {
    QStringList news;
    for (const ops::Finding& finding : m_monitor.snapshot().alarms) {
        news += textOf(finding).sentence;
    }
    if (!news.isEmpty()) {
        notifyDesktop(tr("%1 needs you").arg(profile().title()), news.join('\n'));
    }
    const auto isCritical = [](const ops::Finding& finding) {
        return finding.severity == ops::Finding::Severity::Critical;
    };
    emit alertsChanged(PageId::Overview,
                       static_cast<int>(std::ranges::count_if(m_monitor.snapshot().findings, isCritical)));
    emit alertsChanged(PageId::Locks, m_monitor.locks()->count(ops::Verdict::Stale));
}

void Workspace::saveLayout() const {
    for (const auto& [id, built] : m_pages) {
        m_settings.setValue("pages/" + built->objectName(), built->saveLayout());
    }
}

} // namespace herdlock::ui

#include "ui/shell/workspace.h"

#include "ui/activity/activity_page.h"
#include "ui/audit/audit_page.h"
#include "ui/health/overview_page.h"
#include "ui/keys/keys_page.h"
#include "ui/locks/locks_page.h"
#include "ui/recipes/recipes_page.h"
#include "ui/timeline/timeline_page.h"
#include "ui/warming/warming_page.h"

namespace herdlock::ui {

Workspace::Workspace(std::shared_ptr<MonitorFeed> monitor, ActivityList& activities, WarmRuns& warmRuns,
                     QSettings& settings, QThreadPool& pool)
    : m_monitor(std::move(monitor)),
      m_activities(activities),
      m_warmRuns(warmRuns),
      m_settings(settings),
      m_pool(pool) {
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

    connect(m_monitor.get(), &MonitorFeed::serverRead, this, &Workspace::showConnection);
    connect(m_monitor.get(), &MonitorFeed::updated, this, &Workspace::statusChanged);
    connect(&activities, &ActivityList::finished, this, [this] {
        if (!m_session->budget().inBackground) {
            m_monitor->refresh();
        }
    });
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
    const auto showLock =
        leadTo<LocksPage, std::uint32_t, std::optional<std::string>>(PageId::Locks, &LocksPage::reveal);
    const auto showKey = leadTo<KeysPage, std::string>(PageId::Keys, &KeysPage::reveal);
    const auto showRecipe = leadTo<RecipesPage, QString>(PageId::Recipes, &RecipesPage::reveal);
    const auto warm = leadTo<WarmingPage, std::optional<KeySupply>>(
        PageId::Warming, [](WarmingPage& warming, const std::optional<KeySupply>& supply) {
            if (supply) {
                warming.offer(*supply);
            }
        });
    const auto keepWarm = leadTo<WarmingPage, std::string>(PageId::Warming, &WarmingPage::keepWarm);
    const auto setDatabase = [this](std::uint32_t database) { m_database = database; };
    const auto session = inDatabase(m_session, databaseOf(id));
    switch (id) {
    case PageId::Overview: {
        auto* overview = new OverviewPage(session, *m_monitor, m_activities,
                                          std::bind_front(&Workspace::keepsWarm, this), m_pool, m_stack);
        connect(overview, &OverviewPage::databaseRequested, this, setDatabase);
        connect(overview, &OverviewPage::lockRequested, this, showLock);
        connect(overview, &OverviewPage::keyRequested, this, showKey);
        connect(overview, &OverviewPage::listRequested, this,
                leadTo<KeysPage, ops::KeySelection>(PageId::Keys, &KeysPage::list));
        connect(overview, &OverviewPage::familiesRequested, this,
                leadTo<KeysPage>(PageId::Keys, &KeysPage::showFamilies));
        connect(overview, &OverviewPage::warmRequested, this, warm);
        connect(overview, &OverviewPage::correctionRequested, this, &Workspace::correctionRequested);
        connect(overview, &OverviewPage::activityRequested, this,
                leadTo<ActivityPage, std::string>(PageId::Activity, &ActivityPage::reveal));
        connect(overview, &OverviewPage::keepWarmRequested, this, keepWarm);
        return overview;
    }
    case PageId::Activity: {
        auto* activity = new ActivityPage(*m_monitor, m_stack);
        connect(activity, &ActivityPage::databaseRequested, this, setDatabase);
        connect(activity, &ActivityPage::keyRequested, this, showKey);
        connect(activity, &ActivityPage::keepWarmRequested, this, keepWarm);
        return activity;
    }
    case PageId::Timeline:
        return new TimelinePage(session, *m_monitor, m_activities, m_pool, m_stack);
    case PageId::Locks: {
        auto* locks = new LocksPage(session, *m_monitor, m_activities, m_pool, m_stack);
        connect(locks, &LocksPage::databaseRequested, this, setDatabase);
        connect(locks, &LocksPage::keyRequested, this, showKey);
        connect(locks, &LocksPage::recipeRequested, this, showRecipe);
        return locks;
    }
    case PageId::Keys: {
        auto* keys = new KeysPage(session, *m_monitor, m_activities, m_pool, m_stack);
        connect(keys, &KeysPage::databaseRequested, this, [this](std::uint32_t database) {
            m_database = database;
            emit pageRequested(PageId::Keys);
        });
        connect(keys, &KeysPage::lockRequested, this,
                [showLock, session](const std::string& lock) { showLock(session->database(), lock); });
        connect(keys, &KeysPage::warmRequested, this, warm);
        connect(keys, &KeysPage::recipeRequested, this, showRecipe);
        return keys;
    }
    case PageId::Warming: {
        auto* warming = new WarmingPage(
            session, *m_monitor, m_activities,
            m_warmRuns[session->profile().title() + " " + session->profile().address()], m_pool, m_stack);
        connect(warming, &WarmingPage::failingChanged, this, [this, database = session->database()](int keys) {
            m_failingWarmKeys[database] = keys;
            emit statusChanged();
        });
        return warming;
    }
    case PageId::Recipes: {
        auto* recipes = new RecipesPage(session, m_activities, m_pool, m_stack);
        connect(recipes, &RecipesPage::warmRequested, this, warm);
        return recipes;
    }
    default: {
        auto* audit = new AuditPage(session, *m_monitor, m_activities, m_pool, m_stack);
        connect(&m_activities, &ActivityList::finished, audit, &AuditPage::refresh);
        return audit;
    }
    }
}

bool Workspace::keepsWarm(std::uint32_t database, const std::string& key) const {
    const auto built = m_pages.find({PageId::Warming, database});
    const auto* warming = built == m_pages.end() ? nullptr : qobject_cast<const WarmingPage*>(built->second);
    return warming != nullptr && warming->keepsWarm(key);
}

std::uint32_t Workspace::databaseOf(PageId id) const {
    const bool isOfOne = id == PageId::Keys || id == PageId::Warming || id == PageId::Recipes;
    return isOfOne ? m_database : m_session->database();
}

Page& Workspace::page(PageId id) {
    Page*& built = m_pages[{id, databaseOf(id)}];
    if (built == nullptr) {
        built = newPage(id);
        built->setPreselects(m_preselects);
        built->restoreLayout(m_settings.value("pages/" + built->objectName()).toList());
        connect(built, &Page::statusChanged, this, &Workspace::statusChanged);
        m_stack->addWidget(built);
    }
    return *built;
}

void Workspace::showPage(PageId id) {
    m_shown = id;
    m_stack->setCurrentWidget(&page(id));
    currentPage()->setFocus();
    showConnection();
}

void Workspace::openKey(const QString& typed) {
    leadTo<KeysPage, QString>(PageId::Keys, &KeysPage::revealTyped)(typed);
}

void Workspace::showConnection() {
    const auto& server = m_monitor->snapshot().server;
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

int Workspace::alertsOn(PageId page) const {
    const ops::CacheSnapshot& snapshot = m_monitor->snapshot();
    switch (page) {
    case PageId::Overview:
        return static_cast<int>(
            std::ranges::count(snapshot.findings, ops::Finding::Severity::Critical, &ops::Finding::severity));
    case PageId::Activity:
        return static_cast<int>(snapshot.hearing.activity->stampedes.size());
    case PageId::Locks:
        return static_cast<int>(snapshot.verdictCounts().at(static_cast<std::size_t>(ops::Verdict::Stale)));
    case PageId::Warming:
        return std::transform_reduce(m_failingWarmKeys.begin(), m_failingWarmKeys.end(), 0, std::plus(),
                                     [](const auto& each) { return each.second; });
    default:
        return 0;
    }
}

void Workspace::saveLayout() const {
    for (const auto& [id, built] : m_pages) {
        m_settings.setValue("pages/" + built->objectName(), built->saveLayout());
    }
}

} // namespace herdlock::ui

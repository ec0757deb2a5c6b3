#include "ui/shell/workspace.h"

#include "ui/audit/audit_page.h"
#include "ui/keys/keys_page.h"
#include "ui/locks/locks_page.h"
#include "ui/overview/overview_page.h"
#include "ui/recipes/recipes_page.h"
#include "ui/shell/desktop_notice.h"
#include "ui/warming/warming_page.h"

namespace herdlock::ui {

template <class Sender, class... Arguments, class Act>
void Workspace::lead(Sender* sender, void (Sender::*request)(Arguments...), PageId target, Act act) {
    connect(sender, request, this, [this, target, act](Arguments... arguments) {
        emit pageRequested(target);
        act(arguments...);
    });
}

Workspace::Workspace(const std::shared_ptr<ops::Session>& session, ActivityList& activities,
                     std::optional<WarmTicket>& warmRun, QThreadPool& pool)
    : m_server(session, pool),
      m_locks(session, pool),
      m_watches(session, pool),
      m_health(session, m_server, m_locks, m_watches) {
    auto* overview = new OverviewPage(session, m_health, m_locks, activities, pool);
    auto* locks = new LocksPage(session, m_locks, activities, pool);
    auto* keys = new KeysPage(session, m_locks, m_watches, activities, pool);
    auto* audit = new AuditPage(session, activities, pool);
    auto* warming = new WarmingPage(session, activities, warmRun, pool);
    auto* recipes = new RecipesPage(session, activities, pool);
    m_pages = {overview, locks, keys, warming, recipes, audit};
    for (Page* page : m_pages) {
        m_stack->addWidget(page);
        connect(page, &Page::statusChanged, this, &Workspace::statusChanged);
    }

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

    connect(&m_server, &ServerMonitor::measured, this, [this](const Result<ServerInfo>& server) {
        m_lost = server ? std::nullopt : std::optional(server.error());
        showConnection();
    });
    connect(&activities, &ActivityList::finished, &m_locks, &LockMonitor::refresh);
    connect(&activities, &ActivityList::finished, audit, &AuditPage::refresh);

    const auto showLock = std::bind_front(&LocksPage::reveal, locks);
    const auto showKey = std::bind_front(&KeysPage::reveal, keys);
    const auto showRecipe = std::bind_front(&RecipesPage::reveal, recipes);
    const auto warm = [warming](const std::optional<KeySupply>& supply) {
        if (supply) {
            warming->offer(*supply);
        }
    };
    lead(overview, &OverviewPage::lockRequested, PageId::Locks, showLock);
    lead(overview, &OverviewPage::keyRequested, PageId::Keys, showKey);
    lead(overview, &OverviewPage::listRequested, PageId::Keys, std::bind_front(&KeysPage::list, keys));
    lead(overview, &OverviewPage::familiesRequested, PageId::Keys,
         std::bind_front(&KeysPage::showFamilies, keys));
    lead(overview, &OverviewPage::warmRequested, PageId::Warming, warm);
    lead(locks, &LocksPage::keyRequested, PageId::Keys, showKey);
    lead(locks, &LocksPage::recipeRequested, PageId::Recipes, showRecipe);
    lead(keys, &KeysPage::lockRequested, PageId::Locks, showLock);
    lead(keys, &KeysPage::warmRequested, PageId::Warming, warm);
    lead(keys, &KeysPage::recipeRequested, PageId::Recipes, showRecipe);
    lead(recipes, &RecipesPage::warmRequested, PageId::Warming, warm);

    connect(&m_health, &HealthMonitor::updated, this, &Workspace::countAlerts);
    connect(&m_health, &HealthMonitor::alarmed, this,
            [title = session->profile().title()](const std::vector<ops::Finding>& news) {
                QStringList sentences;
                std::ranges::transform(news, std::back_inserter(sentences), &ops::Finding::sentence);
                notifyDesktop(tr("%1 needs you").arg(title), sentences.join('\n'));
            });
    connect(warming, &WarmingPage::failingChanged, this,
            [this](int keys) { emit alertsChanged(PageId::Warming, keys); });
}

Workspace::~Workspace() {
    // The pages refer to the monitors, which as members would go before any child does.
    delete m_stack;
}

void Workspace::showPage(PageId page) {
    m_stack->setCurrentIndex(static_cast<int>(page));
    currentPage().setFocus();
    showConnection();
}

void Workspace::showConnection() {
    m_outage->say(Tone::Bad, m_lost
                                 ? tr("%1 What you see is the last known state. Herdlock reconnects by itself.")
                                       .arg(ops::shown(*m_lost))
                                 : QString());
    // The Overview says it in a finding.
    m_outageRow->setVisible(m_lost && m_stack->currentIndex() != static_cast<int>(PageId::Overview));
    for (Page* page : m_pages) {
        page->setOutdated(m_lost.has_value());
    }
    emit statusChanged();
}

void Workspace::countAlerts() {
    const auto isCritical = [](const ops::Finding& finding) {
        return finding.severity == ops::Finding::Severity::Critical;
    };
    emit alertsChanged(PageId::Overview,
                       static_cast<int>(std::ranges::count_if(m_health.findings(), isCritical)));
    emit alertsChanged(PageId::Locks, m_locks.board()->count(ops::Verdict::Stale));
}

void Workspace::saveLayout(QSettings& settings) const {
    for (const Page* page : m_pages) {
        settings.setValue("pages/" + page->objectName(), page->saveLayout());
    }
}

void Workspace::restoreLayout(const QSettings& settings) {
    for (Page* page : m_pages) {
        page->restoreLayout(settings.value("pages/" + page->objectName()).toList());
    }
}

} // namespace herdlock::ui

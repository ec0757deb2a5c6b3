#include "ui/shell/workspace.h"

#include "ui/audit/audit_page.h"
#include "ui/keys/keys_page.h"
#include "ui/locks/locks_page.h"
#include "ui/recipes/recipes_page.h"
#include "ui/warming/warming_page.h"

namespace herdlock::ui {

Workspace::Workspace(const std::shared_ptr<ops::Session>& session, ActivityList& activities,
                     std::optional<WarmTicket>& warmRun, QThreadPool& pool)
    : m_server(session, pool), m_locks(session, pool) {
    auto* locks = new LocksPage(session, m_locks, activities, pool);
    auto* keys = new KeysPage(session, m_locks, activities, pool);
    auto* audit = new AuditPage(session, pool);
    auto* warming = new WarmingPage(session, activities, warmRun, pool);
    auto* recipes = new RecipesPage(session, activities, pool);
    m_pages = {locks, keys, warming, recipes, audit};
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

    connect(&m_server, &ServerMonitor::measured, this, &Workspace::showConnection);
    connect(&activities, &ActivityList::finished, &m_locks, &LockMonitor::refresh);
    connect(&activities, &ActivityList::finished, audit, &AuditPage::refresh);
    connect(locks, &LocksPage::keyRequested, keys, [this, keys](const std::string& key) {
        emit pageRequested(PageId::Keys);
        keys->reveal(key);
    });
    connect(keys, &KeysPage::lockRequested, locks, [this, locks](const std::string& lock) {
        emit pageRequested(PageId::Locks);
        locks->reveal(lock);
    });
    const auto warm = [this, warming](const KeySupply& supply) {
        emit pageRequested(PageId::Warming);
        warming->offer(supply);
    };
    connect(keys, &KeysPage::warmRequested, warming, warm);
    connect(recipes, &RecipesPage::warmRequested, warming, warm);
    const auto showRecipe = [this, recipes](const QString& name) {
        emit pageRequested(PageId::Recipes);
        recipes->reveal(name);
    };
    connect(locks, &LocksPage::recipeRequested, recipes, showRecipe);
    connect(keys, &KeysPage::recipeRequested, recipes, showRecipe);
    connect(&m_locks, &LockMonitor::updated, this,
            [this] { emit alertsChanged(PageId::Locks, m_locks.board()->count(ops::Verdict::Stale)); });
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
    emit statusChanged();
}

void Workspace::showConnection(const Result<ServerInfo>& server) {
    m_outage->say(Tone::Bad, server
                                 ? QString()
                                 : tr("%1 What you see is the last known state. Herdlock reconnects by itself.")
                                       .arg(ops::shown(server.error())));
    m_outageRow->setVisible(!server);
    for (Page* page : m_pages) {
        page->setOutdated(!server);
    }
    emit statusChanged();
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

#include "ui/activity/activity_page.h"

namespace herdlock::ui {
namespace {

Cell countCell(std::optional<std::size_t> count, Tone ifAny = Tone::Plain) {
    if (!count) {
        return {"–", Tone::Muted, Cell::Form::Text, {}, ActivityPage::tr("Not reported by Redis")};
    }
    return {QString("%L1").arg(*count), *count == 0 ? Tone::Muted : ifAny};
}

std::size_t wholeCalls(double calls) {
    return static_cast<std::size_t>(std::llround(calls));
}

} // namespace

ActivityPage::ActivityPage(MonitorFeed& monitor, QWidget* parent)
    : ListPage("activity", tr("Filter by name (Ctrl+F)"), parent),
      m_monitor(monitor),
      m_keys(new CellsTable({{tr("Key")},
                             {{}, 112},
                             {tr("Writes"), 76, Qt::AlignRight},
                             {tr("Misses"), 76, Qt::AlignRight},
                             {tr("Duplicates"), 92, Qt::AlignRight},
                             {tr("Missing for"), 100, Qt::AlignRight}},
                            tr("Active keys"))),
      m_families(new CellsTable({{tr("Family")},
                                 {tr("Rebuilds"), 150},
                                 {tr("Writes"), 84, Qt::AlignRight},
                                 {tr("Duplicates"), 92, Qt::AlignRight},
                                 {tr("Wasted per hour"), 124, Qt::AlignRight}},
                                tr("Active families"))),
      m_keepWarm(
          m_keys->addAction(tr("Keep warm…"), this, [this] { request(&ActivityPage::keepWarmRequested); })),
      m_showKey(m_keys->addAction(tr("Show the key"), this, [this] { request(&ActivityPage::keyRequested); })) {
    m_keepWarm->setObjectName("keepKeyWarm");
    m_showKey->setObjectName("showKey");
    m_detail = new ActivityDetail(m_keepWarm, m_showKey);
    m_limits->setObjectName("limits");
    m_keys->setObjectName("keyRanking");
    m_families->setObjectName("familyRanking");
    auto* summary = new QVBoxLayout;
    summary->addLayout(m_figures);
    summary->addWidget(m_limits);
    assemble({.table = m_keys, .detail = m_detail, .summary = summary, .tool = m_views});

    for (CellsTable* table : {m_keys, m_families}) {
        table->addCopyAction(tr("Copy name"), 0);
        connect(table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
                &ActivityPage::showSelection);
        connect(table, &LiveTable::pickingEnded, this, &ActivityPage::takeUpdate);
    }
    connect(&m_monitor, &MonitorFeed::serverRead, this, &ActivityPage::takeUpdate);
    connect(&filter(), &QLineEdit::textChanged, this, [this] {
        showKeys();
        showFamilies();
    });
    connect(m_views, &Segments::changed, this, [this] {
        showTable(showsKeys() ? m_keys : m_families);
        showSelection();
    });
}

void ActivityPage::reveal(const std::string& key) {
    m_views->choose(0);
    filter().clear();
    m_activity = m_monitor.snapshot().hearing.activity;
    showKeys();
    if (const auto found = std::ranges::find(m_activity->keys, key, &ops::KeyActivity::name);
        found != m_activity->keys.end()) {
        m_keys->selectRow(static_cast<int>(found - m_activity->keys.begin()));
    }
}

void ActivityPage::request(void (ActivityPage::*signal)(const std::string&)) {
    if (const ops::KeyActivity* key = selectedKey()) {
        const std::string name = key->name;
        const ops::Stampede* stampede = stampedeOf(name);
        emit databaseRequested(stampede != nullptr ? stampede->database : m_monitor.session()->database());
        emit(this->*signal)(name);
    }
}

void ActivityPage::takeUpdate() {
    if (!isVisible()) {
        return;
    }
    const ops::Hearing& hearing = m_monitor.snapshot().hearing;
    // A lost connection has a banner of its own.
    m_limits->say(Tone::Warning, m_monitor.snapshot().server ? hearing.limitText() : QString());
    if (!isPaused() && !m_keys->isPicking() && !m_families->isPicking()) {
        m_activity = hearing.activity;
        showFigures();
        showKeys();
        showFamilies();
    }
    for (CellsTable* table : {m_keys, m_families}) {
        if (!m_activity->keys.empty()) {
            table->emptyState().explain(
                tr("Nothing matches"),
                tr("Only the %L1 worst are listed.").arg(ops::ActivitySnapshot::mostKeys));
        } else if (hearing.whyNoActivity) {
            table->emptyState().explain(
                tr("The activity is unknown"),
                tr("A stampede would not be seen. The other pages work without listening."));
        } else {
            table->emptyState().explain(tr("Listening"), m_activity->tellsMisses
                                                             ? tr("No key has been written or missed lately.")
                                                             : tr("No key has been written lately."));
        }
    }
    emit statusChanged();
}

void ActivityPage::showFigures() {
    double wasted = 0;
    std::size_t unprotected = 0;
    for (const ops::FamilyActivity& family : m_activity->families) {
        wasted += m_activity->wastedPerHour(family);
        unprotected += family.protection() == ops::FamilyActivity::Protection::Neither ? 1 : 0;
    }
    const auto figure = [this](const QString& name, std::size_t count, Tone ifAny) {
        return m_activity->heardFor == 0ms
                   ? Fact{name, "–", Tone::Muted}
                   : Fact{name, QString("%L1").arg(count), count == 0 ? Tone::Plain : ifAny};
    };
    m_figures->setFigures({figure(tr("Stampeded keys"), m_activity->stampedes.size(), Tone::Bad),
                           figure(tr("Unprotected families"), unprotected, Tone::Warning),
                           figure(tr("Wasted origin calls per hour"), wholeCalls(wasted), Tone::Warning)});
}

void ActivityPage::showKeys() {
    CellsTable::Rows rows;
    for (const ops::KeyActivity& key : m_activity->keys) {
        if (key.title.contains(filter().text().trimmed(), Qt::CaseInsensitive)) {
            rows.push_back({key.name,
                            {{key.title, Tone::Plain, Cell::Form::Name},
                             key.isStampeded ? Cell{tr("Stampede"), Tone::Bad, Cell::Form::Pill} : Cell(),
                             countCell(key.writes),
                             countCell(key.misses),
                             countCell(key.duplicateRebuilds, Tone::Bad),
                             {key.rebuildTime ? ops::displayText(*key.rebuildTime) : QString()}}});
        }
    }
    m_keys->setRows(std::move(rows));
    if (preselects() && !m_keys->selectedRow() && !m_activity->stampedes.empty()) {
        m_keys->selectRow(0);
    }
    showSelection();
}

void ActivityPage::showFamilies() {
    CellsTable::Rows rows;
    for (const ops::FamilyActivity& family : m_activity->families) {
        if (family.title.contains(filter().text().trimmed(), Qt::CaseInsensitive)) {
            const auto protection = family.protection();
            rows.push_back({family.title.toStdString(),
                            {{family.title, Tone::Plain, Cell::Form::Name},
                             {titleOf(protection), toneOf(protection),
                              toneOf(protection) == Tone::Muted ? Cell::Form::Text : Cell::Form::Pill},
                             countCell(family.writes),
                             countCell(family.duplicateRebuilds, Tone::Bad),
                             countCell(wholeCalls(m_activity->wastedPerHour(family)), Tone::Bad)}});
        }
    }
    m_families->setRows(std::move(rows));
    showSelection();
}

const ops::KeyActivity* ActivityPage::selectedKey() const {
    const auto row = showsKeys() ? m_keys->selectedRow() : std::nullopt;
    const auto key = row ? std::ranges::find(m_activity->keys, m_keys->nameAt(*row), &ops::KeyActivity::name)
                         : m_activity->keys.end();
    return key == m_activity->keys.end() ? nullptr : &*key;
}

const ops::Stampede* ActivityPage::stampedeOf(const std::string& key) const {
    const auto stampede = std::ranges::find(m_activity->stampedes, key, &ops::Stampede::key);
    return stampede == m_activity->stampedes.end() ? nullptr : &*stampede;
}

void ActivityPage::showSelection() {
    const ops::KeyActivity* key = selectedKey();
    const auto row = showsKeys() ? std::nullopt : m_families->selectedRow();
    const auto& families = m_activity->families;
    const auto family = row ? std::ranges::find(families, QString::fromStdString(m_families->nameAt(*row)),
                                                &ops::FamilyActivity::title)
                            : families.end();
    m_showKey->setVisible(key != nullptr);
    const QString obstacle = m_monitor.obstacleTo(ops::Operation::Rebuild);
    m_keepWarm->setVisible(key != nullptr && (key->rebuildTime || key->isStampeded));
    m_keepWarm->setEnabled(m_keepWarm->isVisible() && obstacle.isEmpty());
    m_detail->setObstacle(m_keepWarm->isVisible() ? obstacle : QString());
    if (key != nullptr) {
        m_detail->display(*key, stampedeOf(key->name), *m_monitor.session()->clock());
    } else if (family != families.end()) {
        m_detail->display(*family, *m_activity);
    } else {
        m_detail->clear();
    }
}

QString ActivityPage::status() const {
    if (m_activity->heardFor == 0ms) {
        return {};
    }
    QStringList parts{
        tr("Listening for %1").arg(ops::displaySeconds(m_activity->heardFor)),
        tr("a key's counts cover at most the last %1").arg(ops::displayText(ops::ActivitySnapshot::keysCover))};
    if (!m_activity->tellsMisses) {
        parts += tr("Redis reports neither misses nor a key's database");
    }
    if (isPaused()) {
        parts.prepend(tr("Paused"));
    }
    return parts.join(" · ");
}

} // namespace herdlock::ui

#include "ui/timeline/timeline_page.h"

#include "base/files/save_file.h"
#include "ui/common/question.h"
#include "ui/common/save_dialog.h"
#include "ui/locks/declare_dialog.h"
#include "ui/timeline/note_dialog.h"
#include "ui/timeline/timeline_report.h"
#include "ui/timeline/token_dialog.h"

#include <QShortcut>

namespace herdlock::ui {
namespace {

using Parts = ops::HistoryQuery::Parts;

constexpr auto timelineRanges = std::to_array<Millis>({15min, 1h, 6h, 24h, 7 * 24h, 30 * 24h});
constexpr std::size_t mostFindingsListed = 5000;

ops::Outcome saveReport(const std::shared_ptr<ops::Session>& session, const ops::TimeSpan& span,
                        const QString& path, const std::stop_token& stop) {
    const auto saved =
        fetchTimeline(session->home(), session->profile(), {span}, session->clock()->wallNow(), stop)
            .and_then([&](const ops::ShownTimeline& timeline) {
                return ops::saveFile(path, timelineReportOf(timeline.history, session->profile().title()))
                    .map([&] { return timeline.watcherProblem.has_value(); });
            });
    if (!saved) {
        return ops::Outcome::of(saved.error());
    }
    return {ops::Outcome::Kind::Exported,
            (*saved ? QObject::tr("Saved %1, with only this machine's record: the watcher's could not be read.")
                    : QObject::tr("Saved %1."))
                .arg(path)};
}

} // namespace

TimelinePage::TimelinePage(std::shared_ptr<ops::Session> session, MonitorFeed& monitor,
                           ActivityList& activities, QThreadPool& pool, QWidget* parent)
    : Page("timeline", parent),
      m_session(std::move(session)),
      m_monitor(monitor),
      m_activities(activities),
      m_pool(pool),
      m_feed(m_session, pool, *this,
             [this] { return ops::HistoryQuery{span(), Parts::EventsAndFigures, mostFindingsListed}; }),
      m_holdTimesFeed(m_session, pool, *m_holdTimes,
                      [this] { return ops::HistoryQuery{chosenSpan(), Parts::HoldTimes}; }) {
    m_ranges->choose(3);
    m_problem->append(m_enterToken);
    m_splitter->setHandleWidth(8);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->addWidget(m_chart);
    m_splitter->addWidget(newLowerHalf());
    m_splitter->setSizes({400, 600});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(20, 12, 20, 14);
    column->setSpacing(8);
    column->addLayout(newTools());
    column->addWidget(m_problem);
    column->addWidget(m_splitter, 1);
    setFocusProxy(m_events);
    leadToList(m_filter);
    m_events->table().emptyState().explain(tr("Reading the history…"), {});
    showSelection();

    connect(&m_feed, &HistoryFeed::read, this, &TimelinePage::take);
    connect(&m_holdTimesFeed, &HistoryFeed::read, this, &TimelinePage::takeHoldTimes);
    connect(&activities, &ActivityList::finished, this, &TimelinePage::refresh);
    connect(m_chart, &TimelineChart::selectionChanged, this, [this] {
        m_events->table().clearSelection();
        showSelection();
    });
    connect(m_chart, &TimelineChart::zoomRequested, this, &TimelinePage::zoomIn);
    connect(m_events, &EntryList::picked, m_chart, &TimelineChart::highlight);
    connect(m_events, &EntryList::noteRemovalRequested, this, &TimelinePage::removeNote);
    connect(m_holdTimes, &HoldTimesList::declarationRequested, this, &TimelinePage::declare);
    connect(m_enterToken, &QPushButton::clicked, this, [this] {
        auto* dialog = new TokenDialog(m_session->profile().watcher, this);
        connect(dialog, &QDialog::accepted, this, &TimelinePage::refresh);
        dialog->open();
    });
    (new QShortcut(Qt::Key_Escape, this, this, &TimelinePage::goBack))
        ->setContext(Qt::WidgetWithChildrenShortcut);
}

QLayout* TimelinePage::newTools() {
    QPushButton* note = newButton(tr("Add a note…"), "addNote", "compact");
    QPushButton* report = newButton(tr("Export…"), "export", "compact");
    report->setToolTip(tr("Save the selected span, or all that is shown, as one HTML file"));
    connect(note, &QPushButton::clicked, this, &TimelinePage::addNote);
    connect(report, &QPushButton::clicked, this, &TimelinePage::exportReport);
    connect(m_zoomIn, &QPushButton::clicked, this, &TimelinePage::zoomIn);
    connect(m_back, &QPushButton::clicked, this, &TimelinePage::goBack);
    // On a click, so that the range which is chosen already also ends a zoom.
    for (int index = 0; index < std::ssize(timelineRanges); ++index) {
        connect(&m_ranges->button(index), &QAbstractButton::clicked, this, [this] {
            m_isRangeSettled = true;
            m_zooms.clear();
            m_chart->select(std::nullopt);
            refresh();
        });
    }
    m_caption->setObjectName("selection");
    auto* tools = new QHBoxLayout;
    tools->setSpacing(8);
    tools->addWidget(m_ranges);
    tools->addWidget(m_caption, 1);
    for (QPushButton* button : {m_zoomIn, m_back, note, report}) {
        tools->addWidget(button);
    }
    return tools;
}

QWidget* TimelinePage::newLowerHalf() {
    m_filter->setObjectName("filter");
    m_filter->setPlaceholderText(tr("Filter by a key, a node or any word (Ctrl+F)"));
    m_filter->setAccessibleName(m_filter->placeholderText());
    m_filter->setClearButtonEnabled(true);
    m_lists->addWidget(m_events);
    m_lists->addWidget(m_holdTimes);
    connect(m_filter, &QLineEdit::textChanged, this, &TimelinePage::showEntries);
    connect(m_views, &Segments::changed, this, [this] {
        m_lists->setCurrentIndex(m_views->chosen());
        setFocusProxy(m_lists->currentWidget());
        showSelection();
    });
    auto* heading = new QHBoxLayout;
    heading->setSpacing(14);
    heading->addWidget(m_views);
    heading->addWidget(m_filter, 1);
    auto* half = new QWidget;
    auto* column = new QVBoxLayout(half);
    column->setContentsMargins({});
    column->setSpacing(8);
    column->addLayout(heading);
    column->addWidget(m_lists, 1);
    return half;
}

void TimelinePage::focusFilter() {
    m_filter->setFocus();
    m_filter->selectAll();
}

void TimelinePage::refresh() {
    if (isVisible()) {
        m_feed.reload();
        showSelection();
    }
}

ops::TimeSpan TimelinePage::span() const {
    const WallTime now = m_session->clock()->wallNow();
    return m_zooms.empty()
               ? ops::TimeSpan{now - timelineRanges.at(static_cast<std::size_t>(m_ranges->chosen())), now}
               : m_zooms.back();
}

ops::TimeSpan TimelinePage::chosenSpan() const {
    const auto& selection = m_chart->selection();
    return selection && selection->length() > 0ms ? *selection : span();
}

void TimelinePage::take(const Read& read) {
    const auto problem = read ? (*read)->watcherProblem : read.error();
    m_enterToken->setVisible(problem && problem->code == ErrorCode::LoginRefused);
    if (!read) {
        m_problem->say(Tone::Bad, tr("The history cannot be read. %1").arg(ops::displayText(read.error())));
        m_events->table().emptyState().explain(tr("What happened is unknown"), {});
        return;
    }
    m_problem->say(Tone::Warning,
                   problem
                       ? tr("The watcher at %1 cannot be read, so this is only what this machine recorded. %2")
                             .arg(m_session->profile().watcher.authority(), ops::displayText(*problem))
                       : QString());
    std::vector<TimelineEntry> entries = TimelineEntry::allOf((*read)->history);
    if (!std::exchange(m_isRangeSettled, true) && fitRangeTo(entries)) {
        refresh();
        return;
    }
    // The list refers into the reading before, until it has been given the new one.
    const auto before = std::exchange(m_shown, std::make_unique<Shown>(*read, std::move(entries)));
    m_chart->display(m_shown->timeline->history.series, m_shown->entries);
    showEntries();
}

bool TimelinePage::fitRangeTo(const std::vector<TimelineEntry>& entries) {
    const ops::TimeSpan whole = span();
    if (entries.empty() || entries[0].gap == nullptr || entries[0].gap->looks > 0 ||
        entries[0].span.from - whole.from > 1min) {
        return false;
    }
    const WallTime first =
        entries.size() == 1 ? entries[0].span.until : std::min(entries[0].span.until, entries[1].span.from);
    const auto fitting = static_cast<int>(std::ranges::upper_bound(timelineRanges, whole.until - first + 1min) -
                                          timelineRanges.begin());
    const bool narrows = fitting < m_ranges->chosen();
    m_ranges->choose(std::min(fitting, m_ranges->chosen()));
    return narrows;
}

void TimelinePage::takeHoldTimes(const Read& read) {
    m_families = read ? (*read)->history.holdTimes : std::vector<ops::FamilyHoldTimes>();
    m_holdTimes->table().emptyState().explain(
        read ? tr("No lock has ended yet") : tr("The history cannot be read"),
        read ? tr("Only locks that end while a window or the watcher is monitoring are counted.")
             : ops::displayText(read.error()));
    showEntries();
}

void TimelinePage::showEntries() {
    const QString filter = m_filter->text().trimmed();
    std::vector<ops::FamilyHoldTimes> families;
    std::ranges::copy_if(m_families, std::back_inserter(families), [&](const ops::FamilyHoldTimes& each) {
        return each.family.contains(filter, Qt::CaseInsensitive);
    });
    m_holdTimes->display(std::move(families));
    if (!m_shown) {
        return;
    }
    const auto reach = m_chart->reach();
    std::vector<const TimelineEntry*> listed;
    for (const TimelineEntry& entry : m_shown->entries) {
        if ((!reach || entry.span.overlaps(*reach)) && (filter.isEmpty() || entry.mentions(filter))) {
            listed.push_back(&entry);
        }
    }
    m_events->table().emptyState().explain(
        filter.isEmpty() ? tr("Nothing was found, and nothing was done") : tr("No event matches"),
        filter.isEmpty() ? tr("The cache was being watched in this time.") : QString());
    m_events->display(std::move(listed), m_session->clock()->wallNow());
    emit statusChanged();
}

void TimelinePage::showSelection() {
    const auto& selection = m_chart->selection();
    QString caption =
        m_zooms.empty() ? tr("Click the charts to pick a moment, or drag over a span") : displayText(span());
    if (selection) {
        caption = selection->length() == 0ms ? tr("At %1").arg(ops::displayDateTime(selection->from))
                                             : tr("From %1").arg(displayText(*selection));
    }
    m_caption->setText(caption);
    m_zoomIn->setVisible(selection.has_value());
    m_back->setVisible(selection || !m_zooms.empty());
    m_back->setText(selection ? tr("Show all") : tr("Zoom out"));
    if (m_holdTimes->isVisible()) {
        m_holdTimesFeed.reload();
    }
    showEntries();
}

void TimelinePage::zoomIn() {
    constexpr Millis closest = 1min;
    if (const auto selection = m_chart->selection()) {
        const Millis length =
            std::max(selection->length() > 0ms ? selection->length() : span().length() / 10, closest);
        const WallTime until =
            std::min(selection->from + (selection->length() + length) / 2, m_session->clock()->wallNow());
        m_zooms.push_back({until - length, until});
        m_chart->select(std::nullopt);
        refresh();
    }
}

void TimelinePage::goBack() {
    if (m_chart->selection()) {
        m_chart->select(std::nullopt);
    } else if (!m_zooms.empty()) {
        m_zooms.pop_back();
        refresh();
    }
}

void TimelinePage::addNote() {
    const auto& selection = m_chart->selection();
    auto* dialog =
        new NoteDialog(m_session, m_pool, selection ? std::optional(selection->from) : std::nullopt, this);
    connect(dialog, &QDialog::accepted, this, &TimelinePage::refresh);
    dialog->open();
}

void TimelinePage::removeNote(qint64 id) {
    askQuestion(this, tr("Remove this note? That cannot be undone."), tr("Remove"), [this, id] {
        auto* writer = new JobRunner(m_pool, this);
        writer->run([store = ops::HistoryStore(m_session->home(), m_session->profile()),
                     id](Job&) { return store.removeNote(id); },
                    [this, writer](const Result<void>& removed) {
                        writer->deleteLater();
                        if (!removed) {
                            m_activities.notify(Tone::Bad, ops::displayText(removed.error()));
                        }
                        refresh();
                    });
    });
}

void TimelinePage::declare(const ops::FamilyHoldTimes& family) {
    const auto session =
        m_session->profile().url.coversEveryDatabase() ? inDatabase(m_session, family.database) : m_session;
    auto* dialog = new DeclareDialog(session, m_monitor, m_activities, m_pool,
                                     ops::parseKey(ops::Masks::withSampleIds(family.longestLock)), this);
    dialog->offer(family.times);
    dialog->open();
}

void TimelinePage::exportReport() {
    const ops::TimeSpan chosen = chosenSpan();
    askWhereToSave(this, ops::dateTimeOf(chosen.from).toString("'timeline-'yyyy-MM-dd-HHmm'.html'"),
                   [this, chosen](const QString& path) {
                       m_activities.run(
                           {tr("Saving %1…").arg(path), std::bind_front(saveReport, m_session, chosen, path)});
                   });
}

QString TimelinePage::status() const {
    if (!m_shown) {
        return {};
    }
    const ops::History& history = m_shown->timeline->history;
    const Millis unwatched = history.series.unwatched();
    QStringList parts{
        history.lacksEpisodes
            ? tr("The latest %L1 findings. Zoom in or export for the others").arg(mostFindingsListed)
            : tr("Findings and restarts: %L1").arg(history.episodes.size()),
        history.series.gaps.empty() ? tr("watched all the time")
                                    : tr("not watched for %1").arg(ops::displaySeconds(unwatched)),
        m_shown->timeline->isFromWatcher ? tr("recorded as %1 by the watcher at %2")
                                               .arg(history.cache, m_session->profile().watcher.authority())
                                         : tr("recorded on this machine")};
    return parts.join(" · ");
}

} // namespace herdlock::ui

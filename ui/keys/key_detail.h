#pragma once

#include "base/values/preview.h"
#include "catalog/keys/key_table.h"
#include "ui/common/banner.h"
#include "ui/common/detail_pane.h"
#include "ui/common/fact_list.h"
#include "ui/keys/value_view.h"
#include "ui/monitor/monitor_feed.h"

namespace herdlock::ui {

/// One key, whether or not it exists: its facts, its lock, and the start of its value.
class KeyDetail : public DetailPane {
    Q_OBJECT

public:
    struct Actions {
        QAction* regenerate;
        QAction* invalidate;
        QAction* watch;
        QAction* declare;
    };

    KeyDetail(std::shared_ptr<ops::Session> session, const MonitorFeed& monitor, QThreadPool& pool,
              const Actions& actions);

    [[nodiscard]] const std::optional<std::string>& key() const { return m_key; }
    [[nodiscard]] KeyType type() const { return m_row ? m_row->type : KeyType::Unknown; }
    void setKey(const std::string& key);
    /// Reads the value again.
    void reload();
    /// Reads it again only if it seems to have changed: each read counts as a use of the key.
    void check();

signals:
    void loaded();
    void lockRequested(const std::string& lock);
    void recipeRequested(const QString& name);

private:
    struct Reading {
        Result<std::optional<ops::KeyRow>> row;
        std::optional<ops::Preview> preview;
    };

    static Reading read(const ops::Session& session, const std::string& key,
                        const std::optional<ops::KeyRow>& known);
    void load(const std::optional<ops::KeyRow>& known);
    void showFacts();
    void showPreview();
    [[nodiscard]] const ops::LockReport* lock() const;

    std::shared_ptr<ops::Session> m_session;
    const MonitorFeed& m_monitor;
    std::optional<std::string> m_key;
    std::optional<ops::KeyRow> m_row;
    std::optional<ops::Preview> m_preview;
    bool m_missing = false;
    JobRunner m_reader;
    Label* m_name = Label::forName();
    Badge* m_state = new Badge;
    Badge* m_lockState = new Badge;
    Banner* m_problem = new Banner;
    FactList* m_facts = new FactList;
    ValueView* m_value;
};

} // namespace herdlock::ui

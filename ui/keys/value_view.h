#pragma once

#include "base/values/preview.h"
#include "monitor/session/session.h"
#include "ui/common/job_runner.h"
#include "ui/common/text_tabs.h"
#include "ui/keys/value_tree.h"

namespace herdlock::ui {

/// The start of a key's value in each of its forms, with buttons to copy or save all of it.
class ValueView : public QWidget {
    Q_OBJECT

public:
    enum class Size { InPane, Large };

    ValueView(std::shared_ptr<ops::Session> session, QThreadPool& pool, Size size);

    /// Without a preview, `hint` says why there is none.
    void display(const std::string& key, const std::optional<ops::Preview>& preview, const QString& hint = {});

private:
    void copy();
    void save();
    void enlarge();
    void say(const Result<QString>& done);

    std::shared_ptr<ops::Session> m_session;
    QThreadPool& m_pool;
    JobRunner m_copier;
    JobRunner m_saver;
    std::string m_key;
    std::optional<ops::Preview> m_preview;
    ValueTree* m_tree = new ValueTree;
    TextTabs* m_tabs;
    Label* m_note = new Label({}, "small");
    QWidget* m_buttons = new QWidget;
};

} // namespace herdlock::ui

#include "ui/profiles/welcome_page.h"

#include "ui/common/question.h"

#include <QIcon>

namespace herdlock::ui {

class ProfileModel : public LiveModel {
public:
    using Listed = ops::ProfileStore::Listed;

    explicit ProfileModel(QObject* parent)
        : LiveModel(
              {{WelcomePage::tr("Name"), 170}, {WelcomePage::tr("Address")}, {WelcomePage::tr("Rules"), 190}},
              parent) {}

    void setProfiles(const std::vector<Listed>& profiles) {
        replaceRows(profiles.size(), [&] { m_profiles = profiles; });
    }
    [[nodiscard]] const Listed& at(int row) const { return m_profiles.at(static_cast<std::size_t>(row)); }
    [[nodiscard]] std::string nameAt(int row) const override { return at(row).name.toStdString(); }

protected:
    [[nodiscard]] Cell cellAt(int row, int column) const override {
        const auto& [name, profile] = at(row);
        if (column == 0) {
            return {name};
        }
        if (!profile) {
            return column == 1 ? Cell{.text = WelcomePage::tr("Open it to see what is wrong"),
                                      .tone = Tone::Muted,
                                      .toolTip = ops::displayText(profile.error())}
                               : Cell{WelcomePage::tr("Broken file"), Tone::Warning, Cell::Form::Pill};
        }
        if (column == 1) {
            return {profile->address(), Tone::Muted};
        }
        if (profile->production) {
            return {profile->readOnly ? WelcomePage::tr("Production, read-only")
                                      : WelcomePage::tr("Production"),
                    Tone::Bad, Cell::Form::Pill};
        }
        return profile->readOnly ? Cell{WelcomePage::tr("Read-only"), Tone::Accent, Cell::Form::Pill} : Cell();
    }

private:
    std::vector<Listed> m_profiles;
};

WelcomePage::WelcomePage(Connector& connector)
    : m_connector(connector),
      m_model(new ProfileModel(this)),
      m_table(new LiveTable(m_model, tr("Saved connections"))) {
    setObjectName("welcome");
    auto* logo = new QLabel;
    logo->setPixmap(QIcon(":/icons/herdlock.svg").pixmap(52));
    auto* heading = new QHBoxLayout;
    heading->setSpacing(16);
    heading->addWidget(logo);
    heading->addWidget(new Label("Herdlock", "hero"), 1);

    QPushButton* demoButton = newButton(tr("Try the demo"), "demo");
    QPushButton* labButton = newButton(tr("Watch a stampede"), "openLab");
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_connect);
    buttons->addWidget(demoButton);
    buttons->addWidget(labButton);
    buttons->addSpacing(6);
    buttons->addWidget(
        new Label(
            tr("The demo has three caches, one with locks to repair. Like the lab, it runs on private servers."),
            "small"),
        1);

    auto* content = new QWidget;
    content->setFixedWidth(720);
    auto* column = new QVBoxLayout(content);
    column->setSpacing(14);
    column->addStretch(2);
    column->addLayout(heading);
    column->addWidget(new Label(
        tr("See which cache lock is stuck and why, and fix it without making things worse."), "muted"));
    column->addLayout(buttons);
    column->addSpacing(14);
    column->addLayout(buildSavedHeading());
    column->addWidget(m_table);
    column->addWidget(m_progress);
    column->addStretch(3);
    (new QHBoxLayout(this))->addWidget(content);
    m_table->setFixedHeight(228);
    m_table->emptyState().explain(tr("None yet"), tr("Give a connection a name, and it is saved here."));

    connect(m_connect, &QPushButton::clicked, this, [this] { m_connector.edit(std::nullopt); });
    connect(demoButton, &QPushButton::clicked, &m_connector, &Connector::startDemo);
    connect(labButton, &QPushButton::clicked, this, &WelcomePage::labRequested);
    connect(m_table, &LiveTable::activated, m_open, &QPushButton::click);
    connect(m_table, &LiveTable::rowPicked, this,
            [this] { m_edit->setEnabled(selected()->profile.has_value()); });
    connect(&m_connector, &Connector::savedChanged, this, &WelcomePage::showSaved);
    connect(&m_connector, &Connector::waiting, this,
            [this](const QString& what) { m_progress->say(Tone::Accent, what); });
    showSaved();
}

QLayout* WelcomePage::buildSavedHeading() {
    auto* row = new QHBoxLayout;
    row->setSpacing(6);
    row->addWidget(new Label(tr("Saved connections"), "section"), 1);
    row->addWidget(m_all);
    connect(m_all, &QPushButton::clicked, this, &WelcomePage::allCachesRequested);
    const auto add = [&](QPushButton* button, auto act) {
        row->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, act] {
            if (const auto* listed = selected()) {
                act(*listed);
            }
        });
        m_table->addAction(button->text(), button, &QPushButton::click);
    };
    using Listed = ProfileModel::Listed;
    add(m_open, [this](const Listed& listed) { m_connector.openSaved(listed.name); });
    add(m_edit, [this](const Listed& listed) { m_connector.edit(*listed.profile); });
    add(m_remove, [this](const Listed& listed) { confirmRemoval(listed.name); });
    return row;
}

const ops::ProfileStore::Listed* WelcomePage::selected() const {
    const auto row = m_table->selectedRow();
    return row ? &m_model->at(*row) : nullptr;
}

void WelcomePage::showSaved() {
    m_model->setProfiles(m_connector.saved());
    if (selected() == nullptr) {
        m_table->selectRow(0);
    }
    const auto* listed = selected();
    const bool hadFocus = hasFocus();
    setFocusProxy(listed == nullptr ? static_cast<QWidget*>(m_connect) : m_table);
    if (hadFocus) {
        setFocus();
    }
    m_all->setEnabled(listed != nullptr);
    m_open->setEnabled(listed != nullptr);
    m_edit->setEnabled(listed != nullptr && listed->profile);
    m_remove->setEnabled(listed != nullptr);
}

void WelcomePage::confirmRemoval(const QString& name) {
    askQuestion(this,
                tr("Remove the connection '%1' and its password? The cache itself is not touched.").arg(name),
                tr("Remove"), [this, name] { m_connector.remove(name); });
}

} // namespace herdlock::ui

#include "ui/shell/header.h"

#include "ui/profiles/server_text.h"

#include <QHBoxLayout>
#include <QStyledItemDelegate>

namespace herdlock::ui {

Header::Header(Connector& connector) : m_connector(connector) {
    setProperty("look", "header");
    setFixedHeight(52);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(20, 0, 20, 0);
    row->addWidget(m_state);
    row->addWidget(m_picker);
    row->addSpacing(10);
    row->addWidget(m_server, 1);
    for (Badge* badge : {m_sandbox, m_readOnly, m_production}) {
        row->addWidget(badge);
    }
    m_server->setObjectName("server");
    m_picker->setObjectName("picker");
    m_picker->setProperty("look", "picker");
    m_picker->setAccessibleName(tr("Connection"));
    m_picker->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_picker->setItemDelegate(new QStyledItemDelegate(m_picker));

    connect(m_picker, &QComboBox::activated, this, [this](int index) {
        const ops::Profile picked = m_choices.at(static_cast<std::size_t>(index));
        // The picker names the cache that the pages show, so it moves only once the other is open.
        fillPicker();
        if (picked != m_profile) {
            m_connector.openNamed(picked.name);
        }
    });
    connect(&m_connector, &Connector::savedChanged, this, &Header::fillPicker);
    connect(&m_connector, &Connector::waiting, this,
            [this](const QString& what) { m_server->setText(m_waiting = what); });
}

void Header::setProfile(const ops::Profile& profile) {
    m_profile = profile;
    fillPicker();
    m_state->setTone(Tone::Good);
    m_sandbox->setPill({m_connector.isDemo() ? tr("SANDBOX") : QString(), Tone::Accent, false});
    m_readOnly->setPill({profile.readOnly ? tr("READ-ONLY") : QString(), Tone::Accent, false});
    m_production->setPill({profile.nameToConfirm() ? tr("PRODUCTION") : QString(), Tone::Bad, false});
}

void Header::setServer(const Result<ServerInfo>& server, const Url& url) {
    if (server && server->nodes.empty()) {
        return;
    }
    if (server) {
        m_state->setTone(server->missingNodes().empty() ? Tone::Good : Tone::Warning);
    } else {
        m_state->setTone(Tone::Bad);
    }
    if (m_waiting.isEmpty()) {
        m_server->setText(server ? describeServer(*server, url) : tr("Disconnected · trying again"));
    }
}

void Header::fillPicker() {
    if (m_profile.url.endpoints.empty()) {
        return;
    }
    m_choices = m_connector.choices();
    auto current = std::ranges::find(m_choices, m_profile.name, &ops::Profile::name);
    current = current == m_choices.end() ? m_choices.insert(m_choices.begin(), m_profile) : current;
    *current = m_profile;
    constexpr int widestTitle = 340;
    m_picker->ensurePolished();
    m_picker->clear();
    for (const ops::Profile& choice : m_choices) {
        m_picker->addItem(m_picker->fontMetrics().elidedText(choice.title(), Qt::ElideMiddle, widestTitle));
    }
    m_picker->setCurrentIndex(static_cast<int>(current - m_choices.begin()));
    m_picker->setToolTip(plainToolTip(m_profile.address()));
}

} // namespace herdlock::ui

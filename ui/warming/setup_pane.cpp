#include "ui/warming/setup_pane.h"

#include "actions/warming/warm.h"
#include "ui/warming/list_url_dialog.h"

#include <QFileDialog>

namespace herdlock::ui {
namespace {

/// An empty field leaves `into` as it is.
template <class T, typename Parse>
Result<void> readField(const QLineEdit* field, T& into, Parse parse) {
    const QString text = field->text().trimmed();
    return text.isEmpty() ? Result<void>() : parse(text).map([&](auto value) { into = value; });
}

} // namespace

SetupPane::SetupPane(QAction* start, QAction* estimate)
    : DetailPane({}, {}),
      m_typed(newTextBox(3, tr("One key a line, a pasted table, or a range: product:{1..5000}"))) {
    QPushButton* open = newButton(tr("File…"), "openFile", "segment");
    open->setToolTip(tr("Open a list, a table, JSON or a sitemap (Ctrl+O)"));
    QPushButton* fetch = newButton(tr("URL…"), "openUrl", "segment");
    fetch->setToolTip(tr("Fetch a sitemap or another list"));
    auto* heading = new QHBoxLayout;
    heading->addWidget(new Label(tr("Keys to warm"), "title"), 1);
    heading->addWidget(open);
    heading->addWidget(fetch);
    m_typed->setObjectName("keys");
    m_typed->setAccessibleName(tr("Keys to warm"));
    m_typed->setMaximumHeight(QWIDGETSIZE_MAX);
    m_typed->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);

    QPushButton* clear = newButton(tr("Clear"), "clearSupply", "segment");
    auto* supply = new QHBoxLayout(m_supplyCard);
    supply->addWidget(m_supplyTitle, 1);
    supply->addWidget(clear);

    auto* form = new Form;
    const auto addField = [&](const QString& label, QLineEdit* field, const char* name, const QString& hint) {
        field->setPlaceholderText(hint);
        form->addField(label, field, name);
        connect(field, &QLineEdit::textChanged, this, &SetupPane::changed);
    };
    addField(tr("&Last for"), m_lastFor, "lastFor", tr("For an event, such as 6h"));
    m_lastFor->setToolTip(tr("Also rebuilds the keys that would expire within this time"));
    addField(tr("&At once"), m_concurrency, "concurrency", QString::number(ops::Pace().concurrency));
    addField(tr("Keys a &second"), m_rate, "rate", tr("No limit"));
    addField(tr("&TTL"), m_ttl, "ttl", tr("Automatic"));
    addField(tr("&Jitter"), m_jitter, "jitter", tr("Recipe's, or 10%"));
    m_all->setObjectName("all");

    body().addLayout(heading);
    body().addWidget(m_typed, 100);
    body().addWidget(m_supplyCard);
    body().addWidget(m_picker);
    body().addWidget(newFrame("rule"));
    body().addLayout(form);
    body().addWidget(m_all);
    body().addStretch(1);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(buttonFor(estimate));
    buttons->addWidget(buttonFor(start, "primary"), 1);
    footer().addLayout(buttons);
    setFilled(true);
    setSupply(std::nullopt);

    connect(open, &QPushButton::clicked, this, &SetupPane::chooseFile);
    connect(fetch, &QPushButton::clicked, this, &SetupPane::askForUrl);
    connect(m_picker, &KeyPicker::changed, this, &SetupPane::changed);
    connect(clear, &QPushButton::clicked, this, [this] {
        setSupply(std::nullopt);
        m_typed->setFocus();
    });
    connect(m_typed, &QPlainTextEdit::textChanged, this, [this] {
        if (m_typed->document()->isEmpty()) {
            m_picker->reset();
        }
        emit changed();
    });
    connect(m_all, &QCheckBox::toggled, this, &SetupPane::changed);
}

std::optional<KeySupply> SetupPane::keys() const {
    const QString text = m_supply ? QString() : m_typed->toPlainText();
    if (text.trimmed().isEmpty()) {
        return m_supply;
    }
    return KeySupply{{}, [text](const ops::ListChoice& choice, const std::stop_token&) {
                         return ops::KeyList::ofText(text, choice);
                     }};
}

Result<SetupPane::Options> SetupPane::options() const {
    Options options{.all = m_all->isChecked(), .choice = m_picker->choice()};
    const auto duration = [](const QString& text) { return parseDuration(text.toStdString()); };
    return readField(m_concurrency, options.pace.concurrency, ops::parseConcurrency)
        .and_then([&] { return readField(m_rate, options.pace.perSecond, ops::parseRate); })
        .and_then([&] { return readField(m_lastFor, options.lastFor, duration); })
        .and_then([&] { return readField(m_ttl, options.settings.ttl, duration); })
        .and_then([&] { return readField(m_jitter, options.settings.jitterPercent, ops::parsePercent); })
        .map([&] { return options; });
}

void SetupPane::setSupply(const std::optional<KeySupply>& supply) {
    // The usual tenth would leave keys with a TTL of ten minutes expiring within one.
    if (const bool spreads = supply && supply->expireTogether;
        spreads || (m_supply && m_supply->expireTogether)) {
        m_all->setChecked(spreads);
        m_jitter->setText(spreads ? "50%" : "");
    }
    m_supply = supply;
    m_supplyTitle->display(supply ? tr("From %1").arg(supply->title) : QString());
    m_supplyCard->setVisible(supply.has_value());
    m_typed->setVisible(!supply);
    m_picker->reset();
    m_picker->setVisible(!supply || supply->takesChoice);
    setFocusProxy(supply ? static_cast<QWidget*>(m_concurrency) : m_typed);
    emit changed();
}

void SetupPane::chooseFile() {
    auto* dialog = new QFileDialog(this, tr("Keys to warm"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this,
            [this](const QString& path) { setSupply(KeySupply::from(path)); });
    dialog->open();
}

void SetupPane::askForUrl() {
    auto* dialog = new ListUrlDialog(this);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { setSupply(KeySupply::from(dialog->url())); });
    dialog->open();
}

} // namespace herdlock::ui

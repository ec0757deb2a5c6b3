#include "ui/keys/value_view.h"

#include "monitor/queries/whole_value.h"
#include "ui/common/save_dialog.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QDialog>
#include <QGuiApplication>

namespace herdlock::ui {
namespace {

/// The forms of a Preview follow it.
constexpr int membersTab = 0;

struct Copy {
    QString text;
    QString account;
};

Copy copyOf(const std::string& bytes) {
    const bool isText = QByteArrayView(bytes).isValidUtf8() && bytes.find('\0') == std::string::npos;
    return isText ? Copy{QString::fromStdString(bytes),
                         ValueView::tr("Copied all %1.").arg(ops::displaySize(bytes.size()))}
                  : Copy{ops::displayText(bytes),
                         ValueView::tr("Copied all %1, with \\xNN for the bytes that are not text.")
                             .arg(ops::displaySize(bytes.size()))};
}

} // namespace

ValueView::ValueView(std::shared_ptr<ops::Session> session, QThreadPool& pool, Size size)
    : m_session(std::move(session)),
      m_pool(pool),
      m_copier(pool),
      m_saver(pool),
      m_tabs(new TextTabs(tr("Value"), {{.title = tr("Tree"), .name = "tree", .widget = m_tree},
                                        {tr("Text"), "text"},
                                        {tr("Decoded"), "decoded"},
                                        {tr("Hex"), "hex", TextTabs::Tab::Style::Columns}})) {
    auto* buttons = new QHBoxLayout(m_buttons);
    buttons->setContentsMargins({});
    buttons->setSpacing(2);
    const auto addButton = [&](const QString& text, const char* name, const QString& tip,
                               void (ValueView::*act)()) {
        QPushButton* button = newButton(text, name, "segment");
        button->setToolTip(tip);
        button->setAutoDefault(false);
        buttons->addWidget(button);
        connect(button, &QPushButton::clicked, this, act);
    };
    buttons->addStretch();
    addButton(tr("Copy all"), "copyValue", tr("Reads the whole value, and copies it as it is stored"),
              &ValueView::copy);
    addButton(tr("Save all…"), "saveValue", tr("Reads the whole value, and saves it as it is stored"),
              &ValueView::save);
    if (size == Size::InPane) {
        addButton(tr("Enlarge"), "enlargeValue", tr("Shows the value in a window of its own"),
                  &ValueView::enlarge);
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addWidget(m_tabs, 1);
    column->addWidget(m_buttons);
    column->addWidget(m_note);
}

void ValueView::display(const std::string& key, const std::optional<ops::Preview>& preview,
                        const QString& hint) {
    const auto tabOf = [](const ops::Preview& each) {
        return each.rows.empty() ? 1 + static_cast<int>(each.best) : membersTab;
    };
    if (preview && (!m_preview || tabOf(*m_preview) != tabOf(*preview))) {
        m_tabs->choose(tabOf(*preview));
    }
    m_key = key;
    m_preview = preview;
    ops::Preview shown = preview.value_or(ops::Preview());
    const ops::Masks masks = m_session->masks();
    for (ops::ValueRow& row : shown.rows) {
        row = {row.depth, masks.in(row.name), masks.in(row.value)};
    }
    m_tree->setRows(shown.headings, shown.rows);
    m_tabs->setWidgetTab(membersTab, shown.isTable ? tr("Table") : tr("Tree"), !shown.rows.empty());
    const QStringList texts{masks.in(shown.text), masks.in(shown.decoded)};
    // An id cannot be masked in hex.
    const QString hex = texts == QStringList{shown.text, shown.decoded} ? shown.hex : QString();
    m_tabs->setTexts({QString(), texts[0], texts[1], hex}, hint);
    m_buttons->setEnabled(preview.has_value());
    m_note->display(shown.decoding);
    m_note->setHidden(shown.decoding.isEmpty());
}

void ValueView::copy() {
    m_copier.run(
        [session = m_session, key = m_key](const Job& job) {
            return readWholeValue(*session, key, ops::largestCopiedValue, job.stopToken()).map(copyOf);
        },
        [this](const Result<Copy>& read) {
            if (read) {
                QGuiApplication::clipboard()->setText(read->text);
            }
            say(read.map([](const Copy& copied) { return copied.account; }));
        });
}

void ValueView::save() {
    static const QRegularExpression unsafe(R"([^\w-]+)");
    const bool isJson = m_preview && (m_preview->isTable || m_preview->format == "JSON");
    const QString name =
        m_session->masks().displayText(m_key).left(60).replace(unsafe, "-") + (isJson ? ".json" : ".value");
    askWhereToSave(this, name, [this, key = m_key](const QString& path) {
        m_saver.run([session = m_session, key,
                     path](const Job& job) { return saveWholeValue(*session, key, path, job.stopToken()); },
                    std::bind_front(&ValueView::say, this));
    });
}

void ValueView::enlarge() {
    auto* dialog = new QDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Value"));
    Label* name = Label::forName();
    name->display(m_session->masks().displayText(m_key));
    const ops::Preview preview = m_preview.value_or(ops::Preview());
    auto* view = new ValueView(m_session, m_pool, Size::Large);
    view->display(m_key, m_preview);
    QPushButton* close = newButton(tr("Close"), "close");
    connect(close, &QPushButton::clicked, dialog, &QDialog::reject);
    auto* column = new QVBoxLayout(dialog);
    column->setContentsMargins(24, 20, 24, 20);
    column->addWidget(name);
    column->addWidget(new Label(preview.format + " · " + preview.length, "muted"));
    column->addWidget(view, 1);
    column->addWidget(close, 0, Qt::AlignRight);
    close->setAutoDefault(false);
    dialog->resize(window()->size() * 0.8);
    dialog->open();
}

void ValueView::say(const Result<QString>& done) {
    m_note->display(done ? *done : m_session->masks().in(ops::displayText(done.error())),
                    done ? Tone::Good : Tone::Bad);
    m_note->show();
}

} // namespace herdlock::ui

#include "ui/warming/list_url_dialog.h"

#include "actions/key_lists/list_loader.h"
#include "ui/common/form.h"

namespace herdlock::ui {

ListUrlDialog::ListUrlDialog(QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Keys from a URL"));
    m_url->setPlaceholderText("https://shop.example/sitemap.xml");
    auto* form = new Form;
    form->addField(tr("&URL"), m_url, "listUrl");
    QVBoxLayout* column = dialogColumn(this, 520);
    column->addWidget(new Label(windowTitle(), "title"));
    column->addWidget(new Label(tr(
        "Herdlock fetches the list once, and for an index of sitemaps also those that it names. Nothing is warmed yet.")));
    column->addLayout(form);
    column->addWidget(m_problem);
    column->addLayout(dialogButtons(this, newButton(tr("Fetch"), "confirm", "primary")));
}

void ListUrlDialog::accept() {
    if (ops::ListLoader::isUrl(url())) {
        done(Accepted);
    } else {
        m_problem->say(Tone::Bad, tr("The URL must start with http:// or https://."));
    }
}

} // namespace herdlock::ui

#include "ui/actions/export_button.h"

#include "ui/common/save_dialog.h"

#include <QMenu>

namespace herdlock::ui {
namespace {

ops::Outcome exportTo(const QString& path, const ExportSource& source, const std::stop_token& stop) {
    const auto written = source().and_then([&](const ops::Export& table) {
        return writeExport(path, table, stop).map([&] { return table.rows; });
    });
    return written ? ops::Outcome{ops::Outcome::Kind::Exported,
                                  QObject::tr("Saved %1. Rows: %L2.").arg(path).arg(*written)}
                   : ops::Outcome::of(written.error());
}

} // namespace

QPushButton* newExportButton(const QString& baseName, ActivityList& activities,
                             const std::function<ExportSource()>& listed) {
    QPushButton* button = newButton(QObject::tr("Export…"), "export");
    auto* menu = new QMenu(button);
    for (const auto& [title, suffix] :
         {std::pair(QObject::tr("As &CSV…"), "csv"), {QObject::tr("As &JSON Lines…"), "jsonl"}}) {
        menu->addAction(title, button,
                        [button, listed, &activities, fileName = baseName + "." + suffix] {
                            askWhereToSave(button, fileName,
                                           [&activities, source = listed()](const QString& path) {
                                               activities.run({QObject::tr("Saving %1…").arg(path),
                                                               std::bind_front(exportTo, path, source)});
                                           });
                        })
            ->setObjectName(suffix);
    }
    button->setMenu(menu);
    return button;
}

} // namespace herdlock::ui

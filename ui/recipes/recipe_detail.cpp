#include "ui/recipes/recipe_detail.h"

#include "ui/common/theme.h"

#include <QDesktopServices>
#include <QFileInfo>
#include <QUrl>

namespace herdlock::ui {
namespace {

QString formatOf(const ops::Recipe& recipe) {
    const ops::Settings& settings = recipe.settings;
    if (recipe.isTrigger()) {
        return RecipeDetail::tr("The application stores it");
    }
    const QString encoding = settings.encoding ? ops::displayText(nameOf(*settings.encoding))
                                               : RecipeDetail::tr("Like the cached values");
    return settings.flags ? RecipeDetail::tr("%1, with flags %2").arg(encoding).arg(*settings.flags) : encoding;
}

std::vector<Fact> factsOf(const ops::Recipe& recipe, const LockName& lockName) {
    const Policy policy = recipe.settings.policy(lockName);
    const QString lock = ops::displayText(lockName.pattern());
    const QString ttl =
        recipe.settings.ttl ? ops::displayText(policy.ttl) : RecipeDetail::tr("The usual TTL of similar keys");
    QStringList kept;
    std::ranges::transform(recipe.keep, std::back_inserter(kept), QString::fromStdString);
    return {
        {RecipeDetail::tr("Caches"),
         recipe.caches.isEmpty() ? RecipeDetail::tr("All") : recipe.caches.join(", ")},
        {RecipeDetail::tr("Source"),
         RecipeDetail::tr("%1, %2").arg(recipe.sourceTitle(), placeOf(recipe.source))},
        {RecipeDetail::tr("Format"), formatOf(recipe)},
        {RecipeDetail::tr("Must contain"),
         ops::displayText(recipe.settings.mustContain.value_or("")).left(200)},
        {RecipeDetail::tr("TTL"),
         policy.jitter > 0 ? RecipeDetail::tr("%1, less up to %L2%").arg(ttl).arg(policy.jitter * 100) : ttl},
        {RecipeDetail::tr("Due"),
         RecipeDetail::tr("%1 before it expires").arg(ops::displayText(recipe.refreshWindow()))},
        {RecipeDetail::tr("Lease"), policy.lease ? ops::displayText(*policy.lease) : QString()},
        {RecipeDetail::tr("Timeout"), ops::displayText(policy.longestGeneration)},
        {RecipeDetail::tr("Lock"), recipe.writer == ops::Writer::LockingApplication
                                       ? RecipeDetail::tr("%1, taken by the application").arg(lock)
                                       : lock},
        {RecipeDetail::tr("Convention"), recipe.convention},
        {RecipeDetail::tr("Keeps warm"),
         kept.isEmpty() ? QString() : kept.join(", ").left(200) + ", " + recipe.rhythm()}};
}

} // namespace

RecipeDetail::RecipeDetail(QAction* edit, QAction* warm, QAction* remove)
    : DetailPane(tr("No recipe selected"),
                 tr("Select one to see what it runs. Type a key in the filter to see which recipe it uses.")) {
    QFont font = fixedFont();
    font.setPointSizeF(font.pointSizeF() * 0.9);
    m_source->setFont(font);
    for (QWidget* part : std::initializer_list<QWidget*>{m_name, m_pattern, m_fault, m_source, m_rivalries,
                                                         newFrame("rule"), m_facts}) {
        body().addWidget(part);
    }
    body().addStretch();
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(buttonFor(warm));
    buttons->addWidget(buttonFor(remove));
    footer().addWidget(buttonFor(edit, "primary"));
    footer().addLayout(buttons);
}

void RecipeDetail::display(const RecipeModel::Row* row, ops::Session& session) {
    setFilled(row != nullptr);
    if (row == nullptr) {
        return;
    }
    const ops::LockNames names = session.lockNames();
    const auto& recipe = row->recipe;
    const QStringList rivalries = recipe ? names.recipes().rivalriesOf(*recipe) : QStringList();
    m_name->display(row->name);
    m_pattern->display(row->pattern);
    m_pattern->setHidden(row->pattern.isEmpty());
    m_fault->say(Tone::Bad, row->fault);
    m_source->display(recipe ? textOf(recipe->source).left(400) : QString());
    m_source->setVisible(recipe.has_value());
    m_rivalries->displayParagraphs(rivalries);
    m_rivalries->setHidden(rivalries.isEmpty());

    std::vector<Fact> facts = recipe ? factsOf(*recipe, names.under(&*recipe)) : std::vector<Fact>();
    const QFileInfo file(session.recipes().pathOf(row->name).value_or(""));
    facts.push_back({.name = tr("File"), .value = file.fileName(), .follow = [file] {
                         QDesktopServices::openUrl(QUrl::fromLocalFile(file.filePath()));
                     }});
    m_facts->setFacts(facts);
}

} // namespace herdlock::ui

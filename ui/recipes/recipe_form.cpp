#include "ui/recipes/recipe_form.h"

#include "catalog/recipes/recipe_file.h"
#include "ui/actions/encoding_captions.h"
#include "ui/common/label.h"

namespace herdlock::ui {
namespace {

using FieldKind = RecipeField::Kind;

/// So that a hint is not taken for a value.
QString example(const char* text) {
    return RecipeForm::tr("e.g. %1").arg(text);
}

} // namespace

RecipeForm::RecipeForm(const ops::Recipe& recipe, const ops::LockNames& names) {
    m_name->setText(recipe.name);
    m_name->setPlaceholderText(example("products"));
    addField(tr("&Name"), m_name, "name");
    add("pattern", tr("&Pattern"), FieldKind::Code, example("product:{id}"));
    add("caches", tr("Only for cac&hes"), FieldKind::List, tr("One connection a line. Empty: every cache"));
    addSourceFields();
    addValueFields(names);
    addHeading(tr("Keep warm"));
    add("keep", tr("&Keys"), FieldKind::List, tr("One key or range a line: product:{1..50}"));
    add("every", tr("Ever&y"), FieldKind::Line, tr("Before each expiry, or at an interval such as 5m"));

    const ops::TomlFields given = fieldsOf(recipe);
    for (const Entry& entry : m_entries) {
        entry.field->setValue(
            std::ranges::find(given, entry.name, &ops::TomlFields::value_type::first)->second);
        connect(entry.field, &RecipeField::edited, this, &RecipeForm::edited);
    }
    m_source->setCurrentIndex(
        static_cast<int>(recipe.source.index() + (recipe.isTrigger() ? CommandTrigger : Command)));
    showRelevantRows();
    connect(m_source, &QComboBox::currentIndexChanged, this, &RecipeForm::showRelevantRows);
    connect(m_name, &QLineEdit::textChanged, this, &RecipeForm::edited);
}

void RecipeForm::addSourceFields() {
    m_source->addItems({tr("A command prints the value"), tr("An HTTP request gives the value"),
                        tr("An SQL query gives the value"),
                        tr("Trigger: a command makes the application store it"),
                        tr("Trigger: a request makes the application store it")});
    addField(tr("&Source"), m_source, "source");
    add("command", tr("&Command"), FieldKind::Command, example("php bin/product.php {id}"),
        {Command, CommandTrigger});
    add("environment", tr("En&vironment"), FieldKind::List, example("DB_PASSWORD={keychain:shop}"),
        {Command, CommandTrigger});
    add("url", tr("&URL"), FieldKind::Code, example("https://shop.example/products/{id}"), {Http, HttpTrigger});
    add("method", tr("&Method"), {{"", "GET"}, {"POST", "POST"}}, {Http, HttpTrigger});
    add("headers", tr("Hea&ders"), FieldKind::List, example("Authorization: Bearer {env:SHOP_TOKEN}"),
        {Http, HttpTrigger});
    add("follow_redirects", tr("&Redirects"),
        {{"", tr("Fail if they lead to another path")}, {"true", tr("Follow them to any path")}}, {Http});
    add("database", tr("&Database"), FieldKind::Code, example("postgresql://user:{env:PW}@host/db"), {Sql});
    add("query", tr("&Query"), FieldKind::Text, example("SELECT name, price FROM products WHERE id = {id}"),
        {Sql});
    add("result", tr("&Result"),
        {{"", tr("One value")},
         {"row", tr("One row, as a JSON object")},
         {"rows", tr("All rows, as a JSON array")}},
        {Sql});
    add("locking", tr("Lockin&g"),
        {{"", tr("Herdlock holds the lock meanwhile")},
         {"application", tr("The application takes its own lock")}},
        {CommandTrigger, HttpTrigger});
}

void RecipeForm::addValueFields(const ops::LockNames& names) {
    const Policy usual;
    const Kinds storing{Command, Http, Sql};
    addHeading(tr("Value"));
    add("ttl", tr("&TTL"), FieldKind::Line, tr("Empty: that of similar keys, or else 10m"));
    add("must_contain", tr("Must contain"), FieldKind::Code,
        tr("A text in every right answer, such as id={id}"), storing);
    add("allow_empty", tr("Empty output"), {{"", tr("Is a failure")}, {"true", tr("Is stored")}}, storing);
    add("encoding", tr("&Encoding"), encodingCaptions(), storing);
    add("flags", tr("&Flags"), FieldKind::Number, tr("On memcached only. Empty means automatic"), storing);
    add("jitter", tr("&Jitter"), FieldKind::Number, tr("10% in a warm run"), storing);
    add("refresh_at", tr("Refresh &window"), FieldKind::Line, tr("A sixth of the TTL"));
    addHeading(tr("Lock"));
    RecipeField::Choices conventions{{"", tr("Automatic, from the lock's name")}};
    for (const auto& convention : names.conventions().all) {
        if (convention->regenerates && convention->covers.empty()) {
            conventions.emplace_back(convention->name, convention->title);
        }
    }
    add("convention", tr("Convent&ion"), conventions, {});
    add("lock_key", tr("&Lock name"), FieldKind::Code,
        tr("The convention's, or %1").arg(ops::displayText(names.under(nullptr).pattern())));
    add("lease", tr("Le&ase"), FieldKind::Line, tr("Chosen to fit the refresh window"));
    add("timeout", tr("Time&out"), FieldKind::Line, ops::displayText(durationText(usual.longestGeneration)));
    add("expect", tr("E&xpected time"), FieldKind::Line, tr("A lock held for longer is stale"));
}

void RecipeForm::add(const char* name, const QString& label, FieldKind kind, const QString& hint,
                     const Kinds& onlyFor) {
    add({name, label, new RecipeField(kind, hint, {}, this), onlyFor});
}

void RecipeForm::add(const char* name, const QString& label, const RecipeField::Choices& choices,
                     const Kinds& onlyFor) {
    add({name, label, new RecipeField(FieldKind::Choice, {}, choices, this), onlyFor});
}

void RecipeForm::add(const Entry& entry) {
    addField(entry.label, entry.field->widget(), entry.name.c_str());
    m_entries.push_back(entry);
}

void RecipeForm::addHeading(const QString& title) {
    auto* heading = new Label(title, "section");
    heading->setContentsMargins(0, 8, 0, 0);
    addRow(heading);
}

bool RecipeForm::applies(const Entry& entry) const {
    return entry.onlyFor.empty() ||
           std::ranges::count(entry.onlyFor, static_cast<SourceKind>(m_source->currentIndex())) != 0;
}

bool RecipeForm::isTrigger() const {
    const auto kind = static_cast<SourceKind>(m_source->currentIndex());
    return kind == CommandTrigger || kind == HttpTrigger;
}

void RecipeForm::showRelevantRows() {
    for (const Entry& entry : m_entries) {
        setRowVisible(entry.field->widget(), applies(entry));
    }
    emit edited();
}

tl::expected<ops::Recipe, RecipeForm::Mistake> RecipeForm::read() const {
    const auto mistake = [this](const std::string& name, const QString& cause) {
        const auto entry = std::ranges::find(m_entries, name, &Entry::name);
        return tl::unexpected(
            entry == m_entries.end()
                ? Mistake{cause, nullptr}
                : Mistake{QString(entry->label).remove('&') + ": " + cause, entry->field->widget()});
    };
    ops::TomlFields fields{{"trigger", isTrigger()}};
    for (const Entry& entry : m_entries) {
        if (!applies(entry)) {
            continue;
        }
        const auto value = entry.field->value();
        if (!value) {
            return mistake(entry.name, ops::displayText(value.error()));
        }
        if (*value == ops::TomlValue() &&
            QStringList{"pattern", "command", "url", "database", "query"}.contains(entry.name.c_str())) {
            return mistake(entry.name, tr("It cannot be left empty."));
        }
        fields.emplace_back(entry.name, *value);
    }
    auto reader = ops::TomlReader::of(fields);
    auto recipe = readRecipe(name(), reader);
    if (!recipe) {
        return mistake(reader.faultyField(), ops::displayText(recipe.error()));
    }
    return std::move(*recipe);
}

std::optional<ops::KeyPattern> RecipeForm::pattern() const {
    const ops::TomlFields fields{{"pattern", m_entries.front().field->value().value_or(ops::TomlValue())}};
    return ops::TomlReader::of(fields).parsed("pattern", ops::KeyPattern::parse);
}

QStringList RecipeForm::caches() const {
    const auto value =
        std::ranges::find(m_entries, "caches", &Entry::name)->field->value().value_or(ops::TomlValue());
    QStringList names;
    if (const auto* items = std::get_if<std::vector<std::string>>(&value)) {
        std::ranges::transform(*items, std::back_inserter(names), QString::fromStdString);
    }
    return names;
}

void RecipeForm::focusField(std::string_view name) {
    if (const auto entry = std::ranges::find(m_entries, name, &Entry::name); entry != m_entries.end()) {
        entry->field->widget()->setFocus();
    }
}

void RecipeForm::mark(const QWidget* wrong) {
    for (const Entry& entry : m_entries) {
        entry.field->setWrong(entry.field->widget() == wrong);
    }
}

} // namespace herdlock::ui

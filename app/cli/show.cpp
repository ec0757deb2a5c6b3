#include "app/cli/verb.h"
#include "base/values/preview.h"
#include "monitor/queries/whole_value.h"
#include "monitor/reports/lock_json.h"

namespace herdlock::cli {
namespace {

struct ShowVerb {
    ExitCode run(ops::Session& session) const {
        if (file) {
            const auto saved = saveWholeValue(session, key, QString::fromStdString(*file), {});
            if (!saved && saved.error().code == ErrorCode::NotFound) {
                return report({ops::Outcome::Kind::Failed, ops::displayText(saved.error())});
            }
            return report(saved ? ops::Outcome{ops::Outcome::Kind::Exported, *saved}
                                : ops::Outcome::of(saved.error()));
        }
        session.recipes().reload();
        const auto head = session.inspector().head(key, ops::previewLimit);
        if (!head) {
            return report(head.error());
        }
        const auto looked = session.locks().lookGuarding(key);
        const auto lock = looked.value_or(std::nullopt);
        const auto& value = *head;
        const QString node =
            value ? QString::fromStdString(session.inspector().nodes().at(value->facts.node)) : QString();
        if (context.json) {
            printObject(value, node, lock, session.masks(), session.profile().url.kind);
        } else {
            printText(value, node, lock);
        }
        if (!looked) {
            return report(looked.error());
        }
        return value || lock ? ExitCode::Done
                             : report({ops::Outcome::Kind::Failed,
                                       QObject::tr("There is no key %1.").arg(ops::displayText(key))});
    }

    void printObject(const std::optional<Head>& head, const QString& node,
                     const std::optional<ops::LockReport>& lock, const ops::Masks& masks,
                     ServerKind server) const {
        QJsonObject object{{"key", ops::displayText(key)},
                           {"exists", head.has_value()},
                           {"lock", lock ? QJsonValue(jsonOf(*lock, masks, server)) : QJsonValue()}};
        if (head) {
            const auto preview = ops::Preview::of(*head);
            object.insert("type", ops::displayText(nameOf(head->facts.type)));
            object.insert("ttl_ms", jsonOf(head->facts.ttl));
            object.insert("ttl_known", !head->facts.hidesTtl);
            object.insert("length", head->hidesLength ? QJsonValue() : static_cast<qint64>(head->length));
            object.insert("flags", qint64{head->value.flags});
            object.insert("node", node);
            object.insert("format", preview.format);
            object.insert("preview", preview.text);
            object.insert("decoded", preview.decoded.isEmpty() ? QJsonValue() : preview.decoded);
            object.insert("truncated", !head->whole);
        }
        printJson(object);
    }

    void printText(const std::optional<Head>& head, const QString& node,
                   const std::optional<ops::LockReport>& lock) const {
        if (!head && !lock) {
            return;
        }
        const auto preview = ops::Preview::of(head.value_or(Head()));
        std::vector<QStringList> rows{{"Key", ops::displayText(key)},
                                      {"Value", head ? preview.format + ", " + preview.length : "missing"}};
        if (head) {
            rows.insert(rows.end(),
                        {{"TTL", head->facts.hidesTtl ? ops::unknownTtl() : ops::displayTtl(head->facts.ttl)},
                         {"Node", node}});
        }
        if (!preview.decoding.isEmpty()) {
            rows.push_back({"Preview", preview.decoding});
        }
        if (lock) {
            rows.insert(rows.end(), {{"Lock", ops::displayText(lock->name)},
                                     {"Kind", nameOf(lock->identity().kind)},
                                     {"Holder", lock->holderText()},
                                     {"Verdict", nameOf(lock->verdict())}});
            std::ranges::for_each(lock->reasons(),
                                  [&](const QString& reason) { rows.push_back({"", reason}); });
        } else {
            rows.push_back({"Lock", "none found"});
        }
        printTable(rows);
        if (const QString& shown = preview.as(preview.best); !shown.isEmpty()) {
            printLine("\n" + shown);
        }
    }

    const Context& context;
    std::string key{};
    std::optional<std::string> file{};
};

} // namespace

Run defineShow(CLI::App& verb, Context& context) {
    auto self = std::make_shared<ShowVerb>(context);
    addKey(verb, "KEY", self->key, "The key, never a pattern");
    verb.add_option("--save", self->file, "Save the whole value, as it is stored, and print nothing")
        ->type_name("FILE");
    return onKey(self);
}

} // namespace herdlock::cli

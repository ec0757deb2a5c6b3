#include "ui/warming/warm_model.h"

#include "herdlock/store/text.h"
#include "ui/actions/outcome_look.h"

#include <numeric>

namespace herdlock::ui {
namespace {

Pill pillOf(ops::Need need) {
    constexpr std::array tones{Tone::Plain, Tone::Warning, Tone::Muted, Tone::Bad, Tone::Bad};
    return {inWords(nameOf(need)), tones.at(static_cast<std::size_t>(need))};
}

Pill pillOf(const ops::Outcome& outcome) {
    const std::array<Pill, 4> pills{{{WarmModel::tr("Warmed"), Tone::Good},
                                     {WarmModel::tr("Skipped"), Tone::Muted},
                                     {WarmModel::tr("Failed"), Tone::Bad},
                                     {WarmModel::tr("Not tried"), Tone::Warning}}};
    return pills.at(static_cast<std::size_t>(endingOf(outcome)));
}

QString plannedFor(const ops::WarmPlan& plan, const ops::Target& target) {
    if (target.refusal) {
        return target.refusal->message;
    }
    if (target.need == ops::Need::NoRecipe) {
        return WarmModel::tr("No recipe matches it");
    }
    if (!plan.rebuilds(target)) {
        return WarmModel::tr("Will be left as it is");
    }
    const auto ttl = target.ttl();
    return ttl ? WarmModel::tr("Will be rebuilt with a TTL of %1 (%2)").arg(ttl->length(), ttl->reason())
               : WarmModel::tr("Will be rebuilt");
}

} // namespace

void WarmView::select(const QString& filter, bool problemsOnly) {
    if (run && problemsOnly) {
        rows = run->problems();
    } else {
        rows.resize(plan ? plan->targets.size() : 0);
        std::iota(rows.begin(), rows.end(), 0);
    }
    std::erase_if(rows, [&, wanted = lowerCase(ops::parseKey(filter))](std::size_t index) {
        const ops::Target& target = plan->targets[index];
        return (!run && problemsOnly && target.need != ops::Need::NoRecipe &&
                target.need != ops::Need::Unusable) ||
               (!wanted.empty() && lowerCase(target.key).find(wanted) == std::string::npos);
    });
}

WarmModel::WarmModel(ops::Masks masks, QObject* parent)
    : LiveModel({{tr("State"), 124}, {tr("Key"), 190}, {tr("Recipe"), 100}, {tr("Note")}}, parent),
      m_masks(std::move(masks)) {}

void WarmModel::setView(WarmView view) {
    replaceRows(view.rows.size(), [&] { m_view = std::move(view); });
}

WarmModel::Row WarmModel::at(int row) const {
    const ops::Target& target = m_view.plan->targets[indexAt(row)];
    Row shown{m_masks.displayText(target.key),
              pillOf(target.need),
              target.builder == nullptr ? QString() : target.builder->recipe().name,
              {},
              {}};
    if (const auto result = m_view.run ? m_view.run->resultOf(indexAt(row)) : std::nullopt) {
        shown.state = pillOf(result->outcome);
        shown.message = result->outcome.message;
        shown.note = endingOf(result->outcome) == ops::Ending::Warmed
                         ? tr("Rebuilt in %1").arg(ops::displayText(result->took))
                         : shown.message.simplified();
    } else if (m_view.run && m_view.run->isRebuilding(indexAt(row))) {
        shown.state = {tr("Rebuilding"), Tone::Accent};
    } else {
        shown.note = shown.message = m_masks.in(plannedFor(*m_view.plan, target));
    }
    return shown;
}

int WarmModel::rowNear(std::size_t target) const {
    return static_cast<int>(std::ranges::lower_bound(m_view.rows, target) - m_view.rows.begin());
}

Cell WarmModel::cellAt(int row, int column) const {
    const Row shown = at(row);
    switch (column) {
    case StateField:
        return {shown.state.text, shown.state.tone, Cell::Form::Pill, {}, shown.message};
    case KeyField:
        return {shown.key, Tone::Plain, Cell::Form::Name};
    case RecipeField:
        return {shown.recipe};
    default:
        return {.text = shown.note, .tone = Tone::Muted, .toolTip = shown.message};
    }
}

} // namespace herdlock::ui

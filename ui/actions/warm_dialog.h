#pragma once

#include "actions/warming/warm.h"
#include "ui/actions/action_dialog.h"

#include <future>

namespace herdlock::ui {

/// What a page needs to follow and control a run that the ActivityList performs.
struct WarmTicket {
    [[nodiscard]] std::optional<ops::Outcome> ended() const {
        return outcome.wait_for(0s) == std::future_status::ready ? std::optional(outcome.get()) : std::nullopt;
    }

    std::shared_ptr<ops::WarmRun> run;
    std::stop_source cancel;
    std::shared_future<ops::Outcome> outcome;
};

class WarmDialog : public ActionDialog {
    Q_OBJECT

public:
    WarmDialog(std::shared_ptr<ops::Session> session, const std::shared_ptr<const ops::WarmPlan>& plan,
               const ops::Pace& pace, QWidget* parent);

signals:
    void started(const herdlock::ui::WarmTicket& ticket);

protected:
    void submit() override;

private:
    std::shared_ptr<ops::WarmRun> m_run;
};

} // namespace herdlock::ui

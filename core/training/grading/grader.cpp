#include "training/grading/grader.h"

#include "herdlock/store/either_stop.h"
#include "training/grading/examiner.h"

#include <future>

namespace herdlock::ops::lab {

Result<void> gradeClient(const GradingSetup& setup, const std::function<void(const Grade&)>& onGrade,
                         const std::stop_token& stop) {
    if (setup.command.empty()) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("Give the command that reads the key, after --."));
    }
    if (const auto found = checkProgram(setup.command.front()); !found) {
        return failure(ErrorCode::InvalidArgument, displayText(found.error()));
    }
    // They mostly wait for leases, so they overlap. But the copies of two must not start at once.
    const Millis headStart = 1s + 200ms * setup.clients;
    std::stop_source abandoned;
    const EitherStop over(stop, abandoned.get_token());
    std::vector<std::future<Result<Grade>>> running;
    for (std::size_t told = 0; told < setup.scenarios.size();) {
        if (running.size() < setup.scenarios.size()) {
            running.push_back(std::async(std::launch::async, examine, std::cref(setup),
                                         setup.scenarios[running.size()], over.token()));
        }
        (running.size() < setup.scenarios.size() ? running.back() : running[told]).wait_for(headStart);
        for (; told < running.size() && running[told].wait_for(0s) == std::future_status::ready; ++told) {
            const auto grade = running[told].get();
            if (!grade) {
                abandoned.request_stop();
                return failure(grade);
            }
            onGrade(*grade);
        }
    }
    return {};
}

Result<int> parseClients(const QString& text) {
    if (const int number = text.toInt(); number >= 2 && number <= GradingSetup::mostClients) {
        return number;
    }
    return failure(ErrorCode::InvalidArgument,
                   QObject::tr("The number of copies must be from 2 to %1.").arg(GradingSetup::mostClients));
}

} // namespace herdlock::ops::lab

#include "ops/profiles/keychain.h"

#include <qt6keychain/keychain.h>

namespace herdlock::ops::keychain {
namespace {

/// The job deletes itself when it has finished.
template <class Job, class Done>
Job* startJob(const QString& profile, QObject* context, Done done) {
    auto* job = new Job("herdlock");
    job->setKey("herdlock/" + profile);
    QObject::connect(job, &QKeychain::Job::finished, context, [job, done = std::move(done)] { done(*job); });
    job->start();
    return job;
}

} // namespace

void read(const QString& profile, QObject* context, std::function<void(std::optional<std::string>)> done) {
    startJob<QKeychain::ReadPasswordJob>(
        profile, context, [done = std::move(done)](const QKeychain::ReadPasswordJob& job) {
            done(job.error() == QKeychain::NoError ? std::optional(job.textData().toStdString())
                                                   : std::nullopt);
        });
}

void write(const QString& profile, const std::string& password, QObject* context,
           std::function<void(Result<void>)> done) {
    const auto report = [done = std::move(done)](const QKeychain::Job& job) {
        done(job.error() == QKeychain::NoError
                 ? Result<void>()
                 : failure(ErrorCode::LocalFault,
                           QObject::tr("No keychain took the password, so it will be asked for each time (%1).")
                               .arg(job.errorString())));
    };
    // A job begins on the next turn of the event loop, so the password is in time.
    startJob<QKeychain::WritePasswordJob>(profile, context, report)
        ->setTextData(QString::fromStdString(password));
}

void forget(const QString& profile, QObject* context, std::function<void()> done) {
    startJob<QKeychain::DeletePasswordJob>(profile, context,
                                           [done = std::move(done)](const QKeychain::Job&) { done(); });
}

} // namespace herdlock::ops::keychain

#include "base/keychain/keychain.h"

#include <QCoreApplication>
#include <QEventLoop>
#include <QFutureWatcher>
#include <QPromise>
#include <qt6keychain/keychain.h>

namespace herdlock::ops::keychain {
namespace {

/// The job deletes itself when it has finished.
template <class Job, class Done>
Job* startJob(const QString& entry, QObject* context, Done done) {
    auto* job = new Job("herdlock");
    job->setKey("herdlock/" + entry);
    QObject::connect(job, &QKeychain::Job::finished, context, [job, done = std::move(done)] { done(*job); });
    job->start();
    return job;
}

} // namespace

void read(const QString& entry, QObject* context, std::function<void(std::optional<std::string>)> done) {
    startJob<QKeychain::ReadPasswordJob>(
        entry, context, [done = std::move(done)](const QKeychain::ReadPasswordJob& job) {
            done(job.error() == QKeychain::NoError ? std::optional(job.textData().toStdString())
                                                   : std::nullopt);
        });
}

void write(const QString& entry, const std::string& password, QObject* context,
           std::function<void(Result<void>)> done) {
    const auto report = [done = std::move(done)](const QKeychain::Job& job) {
        done(job.error() == QKeychain::NoError
                 ? Result<void>()
                 : failure(ErrorCode::LocalFault,
                           QObject::tr("No keychain took it (%1).").arg(job.errorString())));
    };
    // A job begins on the next turn of the event loop, so the password is in time.
    startJob<QKeychain::WritePasswordJob>(entry, context, report)
        ->setTextData(QString::fromStdString(password));
}

void forget(const QString& entry, QObject* context, std::function<void()> done) {
    startJob<QKeychain::DeletePasswordJob>(entry, context,
                                           [done = std::move(done)](const QKeychain::Job&) { done(); });
}

std::optional<std::string> await(const QString& entry, const std::stop_token& stop) {
    const auto promise = std::make_shared<QPromise<std::optional<std::string>>>();
    QFutureWatcher<std::optional<std::string>> answer;
    QEventLoop loop;
    QObject::connect(&answer, &QFutureWatcherBase::resultReadyAt, &loop, &QEventLoop::quit);
    answer.setFuture(promise->future());
    promise->start();
    QMetaObject::invokeMethod(qApp, [entry, promise] {
        read(entry, qApp, [promise](const std::optional<std::string>& secret) { promise->addResult(secret); });
    });
    const std::stop_callback onStop(
        stop, [&] { QMetaObject::invokeMethod(&loop, &QEventLoop::quit, Qt::QueuedConnection); });
    loop.exec();
    return answer.future().isResultReadyAt(0) ? answer.result() : std::nullopt;
}

} // namespace herdlock::ops::keychain

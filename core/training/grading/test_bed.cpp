#include "training/grading/test_bed.h"

#include "catalog/sources/command_origin.h"
#include "herdlock/backend.h"
#include "herdlock/store/text.h"

#include <QRandomGenerator>

#include <csignal>

namespace herdlock::ops::lab {
namespace {

constexpr const char* errorBody = "origin-error";
/// A copy that prints without end must not fill the disk.
constexpr qint64 largestPrinted = qint64{4} << 20U;

QString endOfFile(const QString& path) {
    constexpr qint64 kept = 2000;
    QFile file(path);
    return file.open(QIODevice::ReadOnly) && file.seek(std::max<qint64>(file.size() - kept, 0))
               ? QString::fromUtf8(file.read(kept)).trimmed()
               : QString();
}

/// PHP says the cause first, and Python last.
QString causeIn(const QString& text) {
    const QStringList lines = text.split('\n', Qt::SkipEmptyParts);
    const QStringList fatal = lines.filter("Fatal error");
    return displayText(
        (fatal.isEmpty() ? lines.value(lines.size() - 1) : fatal.front()).trimmed().left(160).toStdString());
}

} // namespace

Result<std::unique_ptr<TestBed>> TestBed::open(const GradingSetup& setup, const std::stop_token& stop) {
    auto bed = std::make_unique<TestBed>(setup, stop);
    bed->m_mark = QString::number(QRandomGenerator::global()->generate(), 16);
    return PrivateServer::start(setup.backend)
        .and_then([&](std::unique_ptr<PrivateServer> server) {
            bed->m_server = std::move(server);
            return Backend::open(bed->m_server->url());
        })
        .and_then([&](const Backend& backend) {
            bed->m_inspector = backend.inspector;
            return LocalOrigin::start(std::bind_front(&TestBed::serve, bed.get()));
        })
        .map([&](std::unique_ptr<LocalOrigin> origin) {
            bed->m_origin = std::move(origin);
            return std::move(bed);
        });
}

TestBed::~TestBed() {
    // The origin waits for its connections, which the copies hold.
    m_copies.clear();
}

TestBed::Copies TestBed::start(int count, std::chrono::seconds ttl) {
    Copies started;
    while (std::ssize(started) < count) {
        started.push_back(m_copies.size());
        if (const auto launched = launch(ttl); !launched) {
            m_copies.back().record.ending = CopyRecord::Ending::Error;
            m_fault = launched.error();
        }
    }
    return started;
}

QString TestBed::outputFile(std::size_t copy, const char* stream) const {
    return QString("%1/%2.%3").arg(m_server->directory(), QString::number(copy), stream);
}

Result<void> TestBed::launch(std::chrono::seconds ttl) {
    const std::size_t number = m_copies.size();
    Copy& copy = m_copies.emplace_back();
    copy.record.life.from = elapsed();
    const Endpoint& cache = m_server->url().endpoints.front();
    Arguments environment = variablesWithPasswords();
    // HERDLOCK_URL is set too, so that herdlockctl cannot inherit that of a real cache.
    environment.insert(
        environment.end(),
        {"HERDLOCK_LAB_HOST=" + cache.host, "HERDLOCK_LAB_PORT=" + std::to_string(cache.port),
         "HERDLOCK_KEY=hot_items_" + m_mark.toStdString(), "HERDLOCK_TTL=" + std::to_string(ttl.count()),
         "HERDLOCK_LAB_ORIGIN=" + m_origin->url() + "/" + std::to_string(number),
         "HERDLOCK_URL=" + m_server->url().text(), "no_proxy=" + cache.host, "NO_PROXY=" + cache.host});
    QFile output(outputFile(number, "out"));
    QFile errors(outputFile(number, "err"));
    if (!output.open(QIODevice::WriteOnly) || !errors.open(QIODevice::WriteOnly)) {
        return failure(ErrorCode::LocalFault,
                       QObject::tr("The output of a copy cannot be kept: %1.").arg(qt_error_string()));
    }
    return ProcessGroup::open()
        .and_then([&](std::unique_ptr<ProcessGroup> group) {
            copy.group = std::move(group);
            return copy.group->spawn({m_setup.command, environment, output.handle(), errors.handle()});
        })
        .map([&](pid_t process) { copy.process = process; });
}

void TestBed::kill(std::size_t copy) {
    Copy& victim = m_copies.at(copy);
    victim.group.reset();
    victim.record.ending = CopyRecord::Ending::Killed;
    victim.record.life.until = elapsed();
}

void TestBed::setPaused(std::size_t copy, bool paused) {
    Copy& holder = m_copies.at(copy);
    // With all that it has started, since a shell script's work is done by its children.
    if (const pid_t group = holder.group ? getpgid(holder.process) : -1; group > 0) {
        ::kill(-group, paused ? SIGSTOP : SIGCONT);
    }
    holder.record.paused = {holder.record.paused.value_or(Span{elapsed()}).from, elapsed()};
}

LocalOrigin::Reply TestBed::serve(const LocalOrigin::Request& request) {
    const std::string_view path = std::string_view(request.target).substr(1);
    const auto copy = parseNumber<std::size_t>(path.substr(0, path.find_first_not_of("0123456789")));
    if (!copy) {
        return {404, "Ask for HERDLOCK_LAB_ORIGIN as it is."};
    }
    std::unique_lock lock(m_mutex);
    m_calls.push_back({*copy, elapsed()});
    const std::size_t call = m_calls.size();
    lock.unlock();
    while (!m_answers && m_clock->sleepFor(10ms, request.closing)) {
    }
    lock.lock();
    m_calls[call - 1].until = elapsed();
    return m_fails ? LocalOrigin::Reply{500, errorBody}
                   : LocalOrigin::Reply{200, textOfValue(static_cast<int>(call)).toStdString()};
}

bool TestBed::await(const std::function<bool()>& condition, Millis limit) {
    const Instant deadline = m_clock->now() + limit;
    for (noteEnds(); !condition(); noteEnds()) {
        if (m_fault || m_clock->now() >= deadline || !m_clock->sleepFor(20ms, m_stop)) {
            return false;
        }
    }
    return true;
}

void TestBed::noteEnds() {
    for (std::size_t number = 0; number < m_copies.size(); ++number) {
        if (!m_copies[number].group) {
            continue;
        }
        if (const auto exit = ProcessGroup::exitOf(m_copies[number].process)) {
            noteEnd(number, *exit);
        } else if (QFileInfo(outputFile(number, "out")).size() + QFileInfo(outputFile(number, "err")).size() >
                   largestPrinted) {
            m_fault =
                failure(ErrorCode::InvalidArgument, QObject::tr("A copy has printed more than the limit of %1.")
                                                        .arg(displaySize(largestPrinted)))
                    .value();
        }
    }
}

void TestBed::noteEnd(std::size_t copy, const Exit& exit) {
    using Ending = CopyRecord::Ending;
    m_copies[copy].group.reset();
    CopyRecord& record = m_copies[copy].record;
    record.life.until = elapsed();
    const QString output = endOfFile(outputFile(copy, "out"));
    const QString errors = endOfFile(outputFile(copy, "err"));
    const int call = output.section('-', 1, 1).toInt();
    if (exit.code == 0 && output == textOfValue(call)) {
        record.ending = Ending::Value;
        record.value = call;
    } else if (exit.code == 0 && (errors.isEmpty() || !output.isEmpty())) {
        record.ending = Ending::OtherOutput;
        record.words = displayText(output.right(160).toStdString());
    } else {
        record.ending = Ending::Error;
        record.words = causeIn(errors.isEmpty() ? output : errors);
    }
}

bool TestBed::haveEnded(const Copies& copies) const {
    return std::ranges::none_of(
        copies, [this](std::size_t copy) { return recordOf(copy).ending == CopyRecord::Ending::Running; });
}

TestBed::Copies TestBed::callers() const {
    const std::scoped_lock lock(m_mutex);
    Copies copies;
    std::ranges::transform(m_calls, std::back_inserter(copies), &Call::copy);
    return copies;
}

std::optional<std::uint64_t> TestBed::connections() const {
    const auto server = m_inspector->describe();
    const auto clients =
        server && server->nodes.front().stats ? server->nodes.front().stats->clients : std::nullopt;
    return clients ? std::optional(*clients - 1) : std::nullopt;
}

std::vector<CopyRecord> TestBed::records() const {
    std::vector<CopyRecord> all;
    for (const Copy& copy : m_copies) {
        CopyRecord& record = all.emplace_back(copy.record);
        record.life.until = record.ending == CopyRecord::Ending::Running ? elapsed() : record.life.until;
    }
    const std::scoped_lock lock(m_mutex);
    for (const Call& call : m_calls) {
        if (call.copy < all.size()) {
            all[call.copy].atOrigin.push_back(
                {call.from, std::min(call.until.value_or(elapsed()), all[call.copy].life.until)});
        }
    }
    return all;
}

Millis TestBed::elapsed() const {
    return m_clock->since(m_started);
}

} // namespace herdlock::ops::lab

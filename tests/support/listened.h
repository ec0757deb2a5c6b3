#pragma once

#include "diagnosis/health/finding_text.h"
#include "monitor/engine/cache_monitor.h"
#include "tests/support/test_cache.h"

#include <thread>

namespace herdlock::test {

/// A monitor that runs as a window's does, with files of its own.
class Listened {
public:
    explicit Listened(const Url& url)
        : session(must(ops::Session::open({.url = url}, ops::Home::under(m_home.path()), {}))) {}

    [[nodiscard]] ops::Hearing hearing() const { return monitor.snapshot()->hearing; }
    void awaitHearing() const {
        await([&] { return hearing().limitText().isEmpty(); }, "the monitor to listen");
    }

    [[nodiscard]] std::optional<ops::KeyActivity> key(const std::string& name) const {
        const auto activity = hearing().activity;
        const auto found = std::ranges::find(activity->keys, name, &ops::KeyActivity::name);
        return found == activity->keys.end() ? std::nullopt : std::optional(*found);
    }
    /// Until that is the latest that has happened to the key.
    void awaitMark(const std::string& name, std::initializer_list<ops::KeyMark::Kind> kinds) const {
        await(
            [&] {
                const auto heard = key(name);
                return heard && !heard->marks.empty() &&
                       std::ranges::count(kinds, heard->marks.back().kind) > 0;
            },
            ("an event of " + name).c_str());
    }
    void awaitMissing(const std::string& name) const {
        awaitMark(name, {ops::KeyMark::Kind::Gone, ops::KeyMark::Kind::Missed});
    }

    /// Each with its severity and its sentence.
    [[nodiscard]] QStringList stampedes() const {
        QStringList lines;
        for (const auto seen = monitor.snapshot(); const ops::Finding& finding : seen->findings) {
            if (finding.kind == ops::Finding::Kind::Stampede) {
                lines += nameOf(finding.severity) + " " + textOf(finding).sentence;
            }
        }
        return lines;
    }

    ops::LockReport awaitLock(
        const std::string& name,
        const std::function<bool(const ops::LockReport&)>& holds = [](const auto&) { return true; }) const {
        std::optional<ops::LockReport> found;
        await(
            [&] {
                const auto seen = monitor.snapshot();
                const ops::LockReport* lock = seen->own().locks->named(name);
                found = lock != nullptr && holds(*lock) ? std::optional(*lock) : std::nullopt;
                return found.has_value();
            },
            name.c_str());
        return must(found);
    }

private:
    QTemporaryDir m_home;

public:
    const std::shared_ptr<ops::Session> session;
    ops::CacheMonitor monitor{*session};

private:
    std::jthread m_running{[this](const std::stop_token& stop) { monitor.run({}, stop); }};
};

} // namespace herdlock::test

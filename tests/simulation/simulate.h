#pragma once

#include <QProcess>

namespace herdlock::test {

/// All that a simulator prints, and then its exit code.
inline QString simulate(const QString& variant, const QStringList& arguments) {
    QProcess simulator;
    simulator.setProcessChannelMode(QProcess::MergedChannels);
    simulator.start(SIMULATE + variant, arguments);
    simulator.waitForFinished(-1);
    return simulator.readAll() + "Exit " + QString::number(simulator.exitCode());
}

} // namespace herdlock::test

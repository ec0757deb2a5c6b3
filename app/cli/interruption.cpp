#include "app/cli/interruption.h"

#include <semaphore.h>

#include <csignal>

namespace herdlock::cli {
namespace {

// A signal handler has no context, and may do little more than post a semaphore.
sem_t signalled;

void handleWith(void (*handler)(int)) {
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
        // What nohup and the like have switched off stays off.
        if (std::signal(number, handler) == SIG_IGN) {
            std::ignore = std::signal(number, SIG_IGN);
        }
    }
}

} // namespace

Interruption::Interruption() {
    sem_init(&signalled, 0, 0);
    m_relay = std::jthread([this] {
        while (sem_wait(&signalled) != 0) {
        }
        m_source.request_stop();
    });
    handleWith([](int) { sem_post(&signalled); });
}

Interruption::~Interruption() {
    handleWith(SIG_DFL);
    sem_post(&signalled);
}

} // namespace herdlock::cli

#include "herdlock/guard/generation.h"

namespace herdlock {
namespace {

/// One of the generators that this thread is inside.
struct Frame {
    explicit Frame(const Subject& generated) : subject(generated), outer(std::exchange(innermost, this)) {}
    Frame(const Frame&) = delete;
    Frame& operator=(const Frame&) = delete;
    ~Frame() { innermost = outer; }

    static inline thread_local const Frame* innermost = nullptr;
    const Subject& subject;
    const Frame* outer;
};

} // namespace

Result<Value> runGenerator(const Subject& subject, const Generator& generator, const std::stop_token& stop) {
    const Frame frame(subject);
    try {
        return generator(stop);
    } catch (const std::exception& thrown) {
        return failure(ErrorCode::GeneratorFailed, thrown.what());
    } catch (...) {
        return failure(ErrorCode::GeneratorFailed,
                       "The generator threw something other than a std::exception.");
    }
}

bool isGeneratingHere(const Subject& subject) {
    for (const Frame* frame = Frame::innermost; frame != nullptr; frame = frame->outer) {
        if (frame->subject.key == subject.key && frame->subject.scope->client == subject.scope->client) {
            return true;
        }
    }
    return false;
}

} // namespace herdlock

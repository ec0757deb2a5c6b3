#include "catalog/conventions/lock_kind.h"

#include "herdlock/store/text.h"

namespace herdlock::ops {

QString nameOf(LockKind kind) {
    switch (kind) {
    case LockKind::Rebuild:
        return "rebuild";
    case LockKind::Job:
        return "job";
    case LockKind::Possible:
        return "possible";
    case LockKind::Data:
        break;
    }
    return "data";
}

QString titleOf(LockKind kind) {
    switch (kind) {
    case LockKind::Rebuild:
        return QObject::tr("Rebuild lock");
    case LockKind::Job:
        return QObject::tr("Job lock");
    case LockKind::Possible:
        return QObject::tr("Possible lock");
    case LockKind::Data:
        break;
    }
    return QObject::tr("Data");
}

Result<LockKind> declaredKindNamed(const std::string& text) {
    for (const LockKind kind : {LockKind::Rebuild, LockKind::Job, LockKind::Data}) {
        if (nameOf(kind).toStdString() == lowerCase(trimmed(text))) {
            return kind;
        }
    }
    return failure(ErrorCode::InvalidArgument,
                   QObject::tr("%1 is not a kind: use rebuild, job or data.").arg(quote(text).c_str()));
}

} // namespace herdlock::ops

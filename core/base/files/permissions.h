#pragma once

#include <QString>

/// Herdlock's files name caches, keys and commands, and some hold users' data, so they are their owner's alone.
/// Those under /etc/herdlock are left as they are: root owns them, and the service reads them as another user.
namespace herdlock::ops {

/// With its parents.
void createPrivateFolder(const QString& path);
/// An empty one, for a library that would let others read a file that it creates. Does nothing if there is one.
void createPrivateFile(const QString& path);
/// Whether a new file at this path should be private.
bool isToBePrivate(const QString& path);
/// Takes every right from others: to the folder, what it holds, and what its folders hold. It leaves alone what
/// is not this user's, and follows no link inside.
void restrictToOwner(const QString& folder);

} // namespace herdlock::ops

#pragma once

#include <QWidget>

namespace herdlock::test {

/// The controls showing in `view` for which a screen reader has no name.
QStringList unnamedControlsIn(const QWidget& view);
/// The labels and buttons showing in `view` that have too little room for their text.
QStringList clippedTextsIn(QWidget& view);
/// Saves a picture of `view` in the folder that HERDLOCK_VIEWS names, if it names one.
void keepPictureOf(QWidget& view);

} // namespace herdlock::test

#pragma once

#include <QFontMetricsF>
#include <QList>
#include <QRectF>

class QPainter;

namespace bucketscope::ui {

/// A chip is a value in a small rounded box.
enum class ChipLook { Light, Solid, Hot };

/// The ever smaller type that a picture tries, until all of it fits.
QList<QFont> fittingFonts(QFont font);

/// Where chips go, line after line from the top left of `area`. They may run past its bottom.
QList<QRectF> flowChips(const QStringList& texts, const QRectF& area, const QFontMetricsF& metrics);

void drawChip(QPainter& painter, const QRectF& place, const QString& text, ChipLook look);
/// A file, or anything else that holds chips.
void drawBox(QPainter& painter, const QRectF& place, bool isLit);
/// One line, without the part that does not fit.
void drawLine(QPainter& painter, const QRectF& place, const QString& text, const QColor& color,
              Qt::Alignment alignment = Qt::AlignLeft);

} // namespace bucketscope::ui

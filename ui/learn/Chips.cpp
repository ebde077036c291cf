#include "ui/learn/Chips.h"

#include "ui/widgets/Theme.h"

#include <QPainter>

#include <algorithm>
#include <array>

namespace bucketscope::ui {

QList<QFont> fittingFonts(QFont font)
{
    QList<QFont> fonts;
    font.setPointSizeF(std::max(font.pointSizeF(), 11.5));
    for (; font.pointSizeF() > 6; font = scaledFont(font, 0.9))
        fonts << font;
    return fonts;
}

QList<QRectF> flowChips(const QStringList& texts, const QRectF& area, const QFontMetricsF& metrics)
{
    constexpr double gap = 3;
    const double height = metrics.height() + 3;
    QList<QRectF> places;
    QPointF next = area.topLeft();
    for (const QString& text : texts) {
        const double wanted = std::max(height, metrics.horizontalAdvance(text) + height / 2);
        const double width = std::min(wanted, area.width());
        if (next.x() + width > area.right() + 0.5)
            next = {area.left(), next.y() + height + gap};
        places << QRectF(next, QSizeF(width, height));
        next.rx() += width + gap;
    }
    return places;
}

void drawChip(QPainter& painter, const QRectF& place, const QString& text, ChipLook look)
{
    const Theme& colors = theme();
    const std::array fills = {colors.heatLow, colors.accent, colors.hot};
    const std::array inks = {colors.text, QColor(Qt::white), QColor(Qt::black)};
    painter.setPen(Qt::NoPen);
    painter.setBrush(fills[static_cast<int>(look)]);
    painter.drawRoundedRect(place, 4, 4);
    drawLine(painter, place, text, inks[static_cast<int>(look)], Qt::AlignHCenter);
}

void drawBox(QPainter& painter, const QRectF& place, bool isLit)
{
    painter.setPen(isLit ? QPen(theme().link, 2) : QPen(theme().border, 1));
    painter.setBrush(theme().surface);
    painter.drawRoundedRect(place, 5, 5);
}

void drawLine(QPainter& painter, const QRectF& place, const QString& text, const QColor& color,
              Qt::Alignment alignment)
{
    painter.setPen(color);
    painter.drawText(
        place, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine,
        QFontMetricsF(painter.font()).elidedText(text, Qt::ElideRight, place.width() + 1));
}

} // namespace bucketscope::ui

#include "ui/design/SkewCurve.h"

#include "core/analysis/Distribution.h"
#include "core/base/Text.h"
#include "ui/widgets/ChartSaving.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>

namespace bucketscope::ui {

namespace {

QString captionOf(const SkewPoint& point)
{
    return qs(counted(point.buckets, "bucket") + ": " + formatSkew(point.skew));
}

} // namespace

SkewCurve::SkewCurve()
{
    setAccessibleName("Skew curve");
    setFont(scaledFont(font(), 0.88));
    setMinimumHeight(80);
    setCursor(Qt::PointingHandCursor);
    makeSavable(this);
}

void SkewCurve::setCurve(std::vector<SkewPoint> points, double hotShare)
{
    m_points = std::move(points);
    m_hotShare = hotShare;
    const SkewPoint worst = std::ranges::max(m_points, {}, &SkewPoint::skew);
    m_doublings = std::max(1, static_cast<int>(std::ceil(std::log2(worst.skew))));
    setAccessibleDescription("The worst is " + captionOf(worst));
    update();
}

void SkewCurve::showNothing(const QString& text)
{
    m_points.clear();
    m_placeholder = text;
    setAccessibleDescription(text);
    update();
}

void SkewCurve::setCurrent(int buckets)
{
    m_current = buckets;
    update();
}

QRectF SkewCurve::plot() const
{
    const int line = fontMetrics().height();
    return QRectF(rect()).adjusted(fontMetrics().horizontalAdvance("4,096×") + 6, line / 2.0,
                                   -1.3 * line, -line - 5);
}

QPointF SkewCurve::positionOf(size_t point, double skew) const
{
    const QRectF area = plot();
    return {area.left() + area.width() * std::log2(m_points[point].buckets) /
                              std::log2(m_points.back().buckets),
            area.bottom() - area.height() * std::log2(skew) / m_doublings};
}

size_t SkewCurve::pointAt(double x) const
{
    const auto distance = [&](size_t point) { return std::abs(positionOf(point, 1).x() - x); };
    return std::ranges::min(std::views::iota(size_t{0}, m_points.size()), {}, distance);
}

bool SkewCurve::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip || m_points.empty())
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), captionOf(m_points[pointAt(help->x())]), this);
    return true;
}

void SkewCurve::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_points.empty() && event->buttons().testFlag(Qt::LeftButton))
        Q_EMIT chosen(m_points[pointAt(event->position().x())].buckets);
}

void SkewCurve::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setPen(theme().muted);
    if (m_points.empty()) {
        painter.drawText(rect(), Qt::AlignCenter, m_placeholder);
        return;
    }
    paintAxes(painter);
    QPolygonF curve;
    QPolygonF floor;
    for (size_t i = 0; i < m_points.size(); ++i) {
        curve << positionOf(i, m_points[i].skew);
        if (const double least = m_hotShare * m_points[i].buckets; least >= 1)
            floor << positionOf(i, std::min(least, m_points[i].skew));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme().bar, 1.6));
    painter.drawPolyline(curve);
    painter.setPen(QPen(theme().hot, 1.5, Qt::DashLine));
    painter.drawPolyline(floor);
    paintCurrent(painter);
}

void SkewCurve::paintAxes(QPainter& painter) const
{
    const QRectF area = plot();
    const double line = fontMetrics().height();
    const int step = std::ceil(m_doublings * line * 1.2 / std::max(line, area.height()));
    for (int doubling = 0; doubling <= m_doublings; doubling += step) {
        const double y = std::round(positionOf(0, 1 << doubling).y());
        painter.fillRect(QRectF(area.left(), y, area.width(), 1), theme().line);
        painter.drawText(QRectF(0, y - line / 2, area.left() - 6, line),
                         Qt::AlignRight | Qt::AlignVCenter, qs(formatCount(1 << doubling) + "×"));
    }
    for (size_t i = 0; i < m_points.size(); ++i) {
        const int count = m_points[i].buckets;
        if (std::has_single_bit<unsigned>(count))
            painter.drawText(QRectF(positionOf(i, 1).x() - 30, area.bottom() + 4, 60, line),
                             Qt::AlignCenter, qs(formatCount(count)));
    }
}

void SkewCurve::paintCurrent(QPainter& painter) const
{
    const auto point = std::ranges::find(m_points, m_current, &SkewPoint::buckets);
    if (point == m_points.end())
        return;
    const QPointF place = positionOf(point - m_points.begin(), point->skew);
    painter.setPen(QPen(theme().surface, 1.5));
    painter.setBrush(theme().text);
    painter.drawEllipse(place, 4.5, 4.5);
    const QString caption = captionOf(*point);
    QRectF tag(QPointF(), fontMetrics().size(0, caption) + QSize(8, 0));
    tag.moveLeft(std::clamp(place.x() - tag.width() / 2, plot().left(),
                            std::max(plot().left(), width() - tag.width())));
    tag.moveTop(place.y() > tag.height() + 6 ? place.y() - tag.height() - 6 : place.y() + 6);
    painter.fillRect(tag, theme().surface);
    painter.setPen(theme().text);
    painter.drawText(tag, Qt::AlignCenter, caption);
}

} // namespace bucketscope::ui

#include "ui/layout/RangeView.h"

#include <QApplication>
#include <QMouseEvent>

#include <algorithm>

namespace bucketscope::ui {

void RangeView::mousePressEvent(QMouseEvent* event)
{
    if (!m_ranges || !m_message.isEmpty() || event->button() != Qt::LeftButton)
        return;
    m_drag = Drag{event->position()};
    if (isOnQuery(event->position()))
        m_drag->moved = innerQueryRect();
}

void RangeView::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF position = event->position();
    if (!m_drag) {
        setCursor(isOnQuery(position) ? Qt::SizeAllCursor : Qt::CrossCursor);
        return;
    }
    m_drag->hasBegun = m_drag->hasBegun || (position - m_drag->start).manhattanLength() >=
                                               QApplication::startDragDistance() / 2.0;
    if (m_drag->hasBegun && m_drag->moved)
        moveQuery(*m_drag->moved, position - m_drag->start);
    else if (m_drag->hasBegun)
        setQueryAt(QRectF(m_drag->start, position).normalized());
}

void RangeView::mouseReleaseEvent(QMouseEvent* event)
{
    const auto drag = std::exchange(m_drag, {});
    if (const auto file = fileAt(event->position()); file && drag && !drag->hasBegun)
        Q_EMIT selected(partOf(*file));
}

void RangeView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (const auto file = fileAt(event->position()); file && event->button() == Qt::LeftButton)
        Q_EMIT activated(partOf(*file));
}

void RangeView::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    const QPointF direction((key == Qt::Key_Right) - (key == Qt::Key_Left),
                            (key == Qt::Key_Down) - (key == Qt::Key_Up));
    if (key == Qt::Key_Escape && m_query) {
        setQuery({});
        return;
    }
    if (direction.isNull() || !m_ranges || !m_message.isEmpty()) {
        event->ignore();
        return;
    }
    const QRectF whole = plot();
    if (!m_query) {
        setQueryAt({whole.center(), whole.size() / 10});
        return;
    }
    // At least one value at a time, or a box over few values would never leave its place.
    const QSizeF cell = cellSize();
    const QPointF step(direction.x() * std::max(whole.width() / 40, cell.width()),
                       direction.y() * std::max(whole.height() / 40, cell.height()));
    const QRectF area = innerQueryRect();
    if (event->modifiers().testFlag(Qt::ShiftModifier))
        setQueryAt(area.adjusted(0, std::min(step.y(), area.height()),
                                 std::max(step.x(), -area.width()), 0));
    else
        moveQuery(area, step);
}

bool RangeView::isOnQuery(QPointF position) const
{
    return m_query && rectOf(*m_query) != plot() &&
           rectOf(*m_query).adjusted(-3, -3, 3, 3).contains(position);
}

QSizeF RangeView::cellSize() const
{
    const auto share = [](const RangeAxis& axis) {
        const RangeAxis::Value value = axis.valueAt(0);
        return axis.endOf(value) - axis.startOf(value);
    };
    return {share(m_ranges->axes[0]) * plot().width(), share(m_ranges->axes[1]) * plot().height()};
}

QRectF RangeView::innerQueryRect() const
{
    const double x = (*m_query)[0].min ? cellSize().width() / 2 : 0;
    const double y = (*m_query)[1].min ? cellSize().height() / 2 : 0;
    return rectOf(*m_query).adjusted(x, y, -x, -y).normalized();
}

/// A box from edge to edge leaves that column free.
void RangeView::setQueryAt(const QRectF& area)
{
    constexpr double edge = 1e-9;
    const QRectF whole = plot();
    const auto range = [this](size_t axis, double from, double to) {
        const RangeAxis& line = m_ranges->axes[axis];
        return from <= edge && to >= 1 - edge
                   ? FileRanges::Range()
                   : FileRanges::Range{line.valueAt(from), line.valueAt(to)};
    };
    setQuery(FileRanges::Rectangle{range(0, (area.left() - whole.left()) / whole.width(),
                                         (area.right() - whole.left()) / whole.width()),
                                   range(1, (whole.bottom() - area.bottom()) / whole.height(),
                                         (whole.bottom() - area.top()) / whole.height())});
}

void RangeView::moveQuery(const QRectF& from, QPointF by)
{
    const QRectF whole = plot();
    const auto within = [](double step, double back, double forth) {
        return std::clamp(step, std::min(back, 0.0), std::max(forth, 0.0));
    };
    setQueryAt(
        from.translated(within(by.x(), whole.left() - from.left(), whole.right() - from.right()),
                        within(by.y(), whole.top() - from.top(), whole.bottom() - from.bottom())));
}

} // namespace bucketscope::ui

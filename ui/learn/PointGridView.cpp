#include "ui/learn/PointGridView.h"

#include "ui/learn/Chips.h"
#include "ui/widgets/ChartSaving.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Theme.h"

#include <QMap>
#include <QPainter>

#include <algorithm>

namespace bucketscope::ui {

using lessons::PointGrid;
using Use = lessons::FileBox::Use;

PointGridView::PointGridView(PointGrid grid) : m_grid(std::move(grid))
{
    setAccessibleName("Grid of rows and their files");
    QMap<int, QStringList> files;
    for (const PointGrid::Point& point : m_grid.points) {
        files[point.file] << qs(
            fmt::format("({}, {})", m_grid.labels[0][point.across], m_grid.labels[1][point.up]));
    }
    QStringList lines = {qs(fmt::format("({}, {})", m_grid.columns[0], m_grid.columns[1]))};
    for (const auto& [file, points] : files.asKeyValueRange())
        lines << QString("File %1: ").arg(file + 1) + points.join(' ');
    setAccessibleDescription(lines.join('\n'));
    setMinimumSize(140, 140);
    makeSavable(this);
}

QRectF PointGridView::square(int across, int up) const
{
    const double margin = 2.0 * fontMetrics().height();
    const double columns = std::max<double>(1, m_grid.labels[0].size());
    const double rows = std::max<double>(1, m_grid.labels[1].size());
    const double side = std::min((width() - margin - 2) / columns, (height() - margin - 4) / rows);
    const double left = margin + (width() - margin - side * columns) / 2;
    return {left + across * side, 2 + (rows - 1 - up) * side, side, side};
}

void PointGridView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    QFont small = font();
    small.setPixelSize(std::clamp<int>(square(0, 0).height() * 0.45, 6, fontInfo().pixelSize()));
    paintAxes(painter);
    paintLegend(painter);
    painter.setFont(small);
    for (const PointGrid::Point& point : m_grid.points) {
        const QRectF place = square(point.across, point.up);
        QColor fill = point.use == Use::Read ? theme().accent : theme().page;
        QColor ink = point.use == Use::Read ? QColor(Qt::white) : theme().muted;
        if (point.isWanted) {
            fill = theme().hot;
            ink = Qt::black;
        }
        painter.fillRect(place, fill);
        painter.setPen(theme().line);
        painter.drawRect(place);
        drawLine(painter, place, QString::number(point.file + 1), ink, Qt::AlignHCenter);
    }
    paintBorders(painter);
}

void PointGridView::paintAxes(QPainter& painter) const
{
    const double line = fontMetrics().height();
    const int columns = std::ssize(m_grid.labels[0]);
    const int rows = std::ssize(m_grid.labels[1]);
    for (int across = 0; across < columns; ++across) {
        QRectF place = square(across, -1);
        place.setHeight(line + 2);
        drawLine(painter, place, qs(m_grid.labels[0][across]), theme().muted, Qt::AlignHCenter);
    }
    for (int up = 0; up < rows; ++up) {
        const QRectF first = square(0, up);
        drawLine(painter, {first.left() - line - 4, first.top(), line, first.height()},
                 qs(m_grid.labels[1][up]), theme().muted, Qt::AlignRight);
    }
    const QRectF all = square(0, 0) | square(columns - 1, rows - 1);
    drawLine(painter, {all.left(), all.bottom() + line, all.width(), line}, qs(m_grid.columns[0]),
             theme().text, Qt::AlignHCenter);
    drawLine(painter, {0, all.top(), all.left() - line - 3, all.height()}, qs(m_grid.columns[1]),
             theme().text, Qt::AlignRight);
}

void PointGridView::paintBorders(QPainter& painter) const
{
    std::map<std::pair<int, int>, int> files;
    for (const PointGrid::Point& point : m_grid.points)
        files[{point.across, point.up}] = point.file;
    painter.setPen(QPen(theme().text, 2));
    for (const auto& [spot, file] : files) {
        const QRectF place = square(spot.first, spot.second);
        const auto drawEdge = [&](int across, int up, QPointF from, QPointF to) {
            const auto beside = files.find({spot.first + across, spot.second + up});
            if (beside == files.end() || beside->second != file)
                painter.drawLine(from, to);
        };
        drawEdge(-1, 0, place.topLeft(), place.bottomLeft());
        drawEdge(1, 0, place.topRight(), place.bottomRight());
        drawEdge(0, 1, place.topLeft(), place.topRight());
        drawEdge(0, -1, place.bottomLeft(), place.bottomRight());
    }
}

/// Beside the grid, where there is room for it.
void PointGridView::paintLegend(QPainter& painter) const
{
    const double line = fontMetrics().height();
    QRectF swatch(square(std::ssize(m_grid.labels[0]), 0).left() + line, 2, line, line);
    const double room = width() - swatch.right() - 6;
    if (m_grid.points.empty() || m_grid.points.front().use == Use::Unknown ||
        room < fontMetrics().horizontalAdvance("returned"))
        return;
    for (const auto& [color, text] :
         {std::pair(theme().hot, "returned"), std::pair(theme().accent, "read"),
          std::pair(theme().page, "skipped")}) {
        painter.fillRect(swatch, color);
        drawLine(painter, {swatch.right() + 6, swatch.top(), room, line}, text, theme().muted);
        swatch.translate(0, line + 6);
    }
}

} // namespace bucketscope::ui

#include "ui/learn/LanesView.h"

#include "ui/learn/Chips.h"
#include "ui/widgets/ChartSaving.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Theme.h"

#include <QPainter>

#include <algorithm>
#include <numeric>

namespace bucketscope::ui {

LanesView::LanesView()
{
    setAccessibleName("Keys on their way");
    makeSavable(this);
}

void LanesView::showTrace(const lessons::HashTrace& trace, const std::vector<bool>& marked)
{
    QList<QList<Cell>> lanes;
    for (const lessons::KeyTrace& key : trace.keys) {
        QList<Cell> lane;
        for (const std::string& text : key.cells)
            lane << Cell{qs(text)};
        lane.last().isMarked = !marked.empty() && marked[lanes.size()];
        lanes << lane;
    }
    setLanes({"Key", "Bytes", "Hash", "Modulo", "File"}, lanes, true);
}

void LanesView::showSideBySide(const std::vector<lessons::HashTrace>& traces,
                               const std::vector<std::vector<bool>>& marked)
{
    QStringList headings = {"Key"};
    QList<QList<Cell>> lanes;
    for (const lessons::KeyTrace& key : traces.front().keys)
        lanes << QList{Cell{qs(key.cells.front())}};
    for (size_t column = 0; column < traces.size(); ++column) {
        headings << qs(schemeName(traces[column].scheme));
        for (qsizetype row = 0; row < lanes.size(); ++row) {
            const lessons::KeyTrace& key = traces[column].keys[row];
            lanes[row] << Cell{QString("%1 → bucket %2").arg(key.hash).arg(key.bucket + 1),
                               marked[column][row]};
        }
    }
    setLanes(headings, lanes, false);
}

void LanesView::setLanes(QStringList headings, QList<QList<Cell>> lanes, bool isFlow)
{
    m_headings = std::move(headings);
    m_lanes = std::move(lanes);
    m_isFlow = isFlow;
    m_revealed.reset();
    QStringList lines;
    for (const QStringList& lane : shownCells())
        lines << lane.join(", ");
    setAccessibleDescription(lines.join('\n'));
    updateGeometry();
    update();
}

QPoint LanesView::reveal(int cells)
{
    m_revealed = cells;
    update();
    const int lane = std::max(0, cells - 1) / std::max<int>(1, m_headings.size());
    return {0, static_cast<int>((lane + 1.5) * pitch())};
}

QList<QStringList> LanesView::shownCells() const
{
    QList<QStringList> shown(m_lanes.size());
    int left = m_revealed.value_or(INT_MAX);
    for (qsizetype row = 0; row < m_lanes.size(); ++row) {
        for (qsizetype column = 0; column < m_headings.size() && left > 0; ++column, --left)
            shown[row] << m_lanes[row][column].text;
    }
    return shown;
}

double LanesView::pitch() const
{
    const double line = fontMetrics().height();
    return std::clamp(1.0 * height() / (m_lanes.size() + 1), line + 7, 2.3 * line);
}

QSize LanesView::minimumSizeHint() const
{
    return {200, static_cast<int>(m_lanes.size() + 1) * (fontMetrics().height() + 7)};
}

QList<double> LanesView::columnWidths(const QFontMetricsF& metrics) const
{
    QList<double> widths;
    for (const QString& heading : m_headings) {
        double widest = metrics.horizontalAdvance(heading);
        for (const QList<Cell>& lane : m_lanes)
            widest = std::max(widest, metrics.horizontalAdvance(lane[widths.size()].text));
        widths << std::min(widest, width() / 3.0) + 2 * metrics.height();
    }
    return widths;
}

void LanesView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QList<double> widths;
    double total = 0;
    for (const QFont& type : fittingFonts(font())) {
        painter.setFont(type);
        widths = columnWidths(QFontMetricsF(painter.font()));
        total = std::reduce(widths.begin(), widths.end());
        if (total <= width())
            break;
    }

    const double arrow = painter.fontMetrics().height() * 1.3;
    const QList<QStringList> shown = shownCells();
    double left = 1;
    for (qsizetype column = 0; column < widths.size(); ++column) {
        const double span = widths[column] * (width() + arrow - 2) / total;
        QRectF place(left, 2, span - arrow, pitch() - 4);
        left += span;
        drawLine(painter, place, m_headings[column], theme().muted, Qt::AlignHCenter);
        for (qsizetype row = 0; row < m_lanes.size(); ++row) {
            place.translate(0, pitch());
            const Cell& cell = m_lanes[row][column];
            const bool isShown = column < shown[row].size();
            painter.setOpacity(isShown ? 1 : 0.45);
            ChipLook look = cell.isMarked && isShown ? ChipLook::Hot : ChipLook::Light;
            if (m_revealed == row * widths.size() + column + 1 && !cell.isMarked)
                look = ChipLook::Solid;
            drawChip(painter, place, isShown || column == 0 ? cell.text : "", look);
            if (m_isFlow && column > 0)
                drawLine(painter, {place.left() - arrow, place.top(), arrow, place.height()}, "→",
                         theme().muted, Qt::AlignHCenter);
            painter.setOpacity(1);
        }
    }
}

} // namespace bucketscope::ui

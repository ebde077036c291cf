#include "ui/layout/RangeView.h"

#include "core/base/Text.h"
#include "ui/widgets/ChartSaving.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>

namespace bucketscope::ui {

namespace {

using Rectangle = FileRanges::Rectangle;

constexpr int upwardTicks = 6;
constexpr int widestLabel = 130;

QRectF placeOf(const FileRanges& ranges, const Rectangle& rectangle)
{
    const auto start = [&](size_t i) {
        return rectangle[i].min ? ranges.axes[i].startOf(*rectangle[i].min) : 0.0;
    };
    const auto end = [&](size_t i) {
        return rectangle[i].max ? ranges.axes[i].endOf(*rectangle[i].max) : 1.0;
    };
    return {QPointF(start(0), start(1)), QPointF(end(0), end(1))};
}

/// Never too thin to see.
QRectF inPlot(const QRectF& place, const QRectF& plot)
{
    return {
        plot.left() + place.left() * plot.width(), plot.bottom() - place.bottom() * plot.height(),
        std::max(place.width() * plot.width(), 1.0), std::max(place.height() * plot.height(), 1.0)};
}

QString labelOf(const RangeAxis& axis, const RangeAxis::Value& value)
{
    return qs(axis.labelOf(value)).simplified();
}

QColor faded(QColor color, double opacity)
{
    color.setAlphaF(static_cast<float>(opacity));
    return color;
}

} // namespace

RangeView::RangeView()
{
    setAccessibleName("File ranges");
    setAccessibleDescription("The arrow keys move a query box, with Shift they resize it, and "
                             "Escape takes it away.");
    setFont(scaledFont(font(), 0.85));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumHeight(120);
    makeSavable(this);
}

void RangeView::setRanges(std::shared_ptr<const FileRanges> ranges)
{
    const bool keepsQuery = m_ranges && m_ranges->table->folder == ranges->table->folder &&
                            std::ranges::equal(m_ranges->axes, ranges->axes, {}, &RangeAxis::column,
                                               &RangeAxis::column);
    m_ranges = std::move(ranges);
    m_message = m_ranges->files.empty() ? "This version has no files." : "";
    m_places.clear();
    for (const Rectangle& file : m_ranges->files) {
        const bool hasNone = file[0].isAllNull || file[1].isAllNull;
        m_places.push_back(hasNone ? std::nullopt : std::optional(placeOf(*m_ranges, file)));
    }
    m_labelWidth = 0;
    for (const auto& tick : m_ranges->axes[1].ticks(upwardTicks)) {
        const int width = fontMetrics().horizontalAdvance(labelOf(m_ranges->axes[1], tick));
        m_labelWidth = std::clamp(width + 1, m_labelWidth, widestLabel);
    }
    setQuery(keepsQuery ? m_query : std::nullopt);
}

void RangeView::setMessage(const QString& message)
{
    m_message = message;
    update();
}

void RangeView::setSelection(const TablePart& part)
{
    m_selection = part;
    update();
}

void RangeView::setQuery(std::optional<Rectangle> query)
{
    m_query = std::move(query);
    m_touched = m_query ? m_ranges->touchedBy(*m_query) : std::vector<bool>();
    update();
    Q_EMIT queryChanged();
}

QRectF RangeView::plot() const
{
    const int line = fontMetrics().height();
    return QRectF(rect()).adjusted(line + m_labelWidth + 10, 6, -8, -2 * line - 4);
}

QRectF RangeView::rectOf(const Rectangle& rectangle) const
{
    return inPlot(placeOf(*m_ranges, rectangle), plot());
}

std::optional<size_t> RangeView::fileAt(QPointF position) const
{
    std::optional<size_t> found;
    double least = 0;
    const QRectF whole = plot();
    for (size_t i = 0; m_message.isEmpty() && i < m_places.size(); ++i) {
        const QRectF area =
            m_places[i] ? inPlot(*m_places[i], whole).adjusted(-1, -1, 1, 1) : QRectF();
        if (area.contains(position) && (!found || area.width() * area.height() < least)) {
            found = i;
            least = area.width() * area.height();
        }
    }
    return found;
}

TablePart RangeView::partOf(size_t file) const
{
    return TablePart::ofFile(*m_ranges->table, m_ranges->table->files[file]);
}

QString RangeView::tipOf(size_t file) const
{
    const DataFile& data = m_ranges->table->files[file];
    return qs(fmt::format("{}\n{}{}\n{}\n{}", withoutUuid(data.path),
                          data.rows ? counted(*data.rows, "row") + ", " : "",
                          formatBytes(data.bytes), m_ranges->describe(m_ranges->files[file], 0),
                          m_ranges->describe(m_ranges->files[file], 1)));
}

bool RangeView::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto file = fileAt(help->pos());
    QToolTip::showText(help->globalPos(), file ? plainTip(tipOf(*file)) : QString(), this);
    return true;
}

void RangeView::paintAxes(QPainter& painter) const
{
    const QRectF whole = plot();
    const QFontMetrics metrics = fontMetrics();
    const int line = metrics.height();
    const auto& [across, up] = m_ranges->axes;
    const auto middle = [](const RangeAxis& axis, const RangeAxis::Value& value) {
        return (axis.startOf(value) + axis.endOf(value)) / 2;
    };
    const auto shortened = [&](const QString& label) {
        return metrics.elidedText(label, Qt::ElideLeft, widestLabel);
    };
    painter.setPen(theme().line);
    painter.drawRect(whole);
    painter.setPen(theme().muted);
    const int widest = metrics.horizontalAdvance(shortened(labelOf(across, across.valueAt(1))));
    for (const auto& tick :
         across.ticks(std::min(static_cast<int>(whole.width()) / (widest + 24), 10))) {
        const QString label = shortened(labelOf(across, tick));
        const double x = whole.left() + middle(across, tick) * whole.width();
        const double size = metrics.horizontalAdvance(label);
        painter.drawLine(QLineF(x, whole.bottom(), x, whole.bottom() + 3));
        painter.drawText(QPointF(std::min(x - size / 2, width() - size), whole.bottom() + line),
                         label);
    }
    for (const auto& tick : up.ticks(upwardTicks)) {
        const double y = whole.bottom() - middle(up, tick) * whole.height();
        painter.drawLine(QLineF(whole.left() - 3, y, whole.left(), y));
        painter.drawText(QRectF(0, std::max(y - line / 2.0, 0.0), whole.left() - 6, line),
                         Qt::AlignRight, shortened(labelOf(up, tick)));
    }
    painter.setPen(theme().text);
    painter.drawText(QRectF(whole.left(), height() - line, whole.width(), line), Qt::AlignCenter,
                     qs(across.column().name));
    painter.save();
    painter.rotate(-90);
    painter.drawText(QRectF(-whole.bottom(), 0, whole.height(), line), Qt::AlignCenter,
                     qs(up.column().name));
    painter.restore();
}

void RangeView::paintFiles(QPainter& painter) const
{
    // The more the files overlap, the fainter each is, so that a pile of them never turns solid.
    double cover = 0;
    for (const auto& place : m_places)
        cover += place ? place->width() * place->height() : 0;
    const double opacity = std::max(0.3 / std::max(cover, 1.0), 0.008);
    // Filling takes time by area, and after so many layers one more changes nothing.
    constexpr double mostLayers = 100;
    const QRectF whole = plot();
    for (const bool isRead : {false, true}) {
        const QColor color = isRead ? theme().hot : m_query ? theme().faint : theme().accent;
        double layers = 0;
        for (size_t i = 0; i < m_places.size(); ++i) {
            if (!m_places[i] || (m_query && m_touched[i]) != isRead)
                continue;
            const Rectangle& file = m_ranges->files[i];
            const bool isKnown = file[0].min && file[0].max && file[1].min && file[1].max;
            layers += m_places[i]->width() * m_places[i]->height();
            painter.setPen(QPen(color, 1, isKnown ? Qt::SolidLine : Qt::DashLine));
            painter.setBrush(layers < mostLayers ? QBrush(faded(color, opacity)) : QBrush());
            painter.drawRect(inPlot(*m_places[i], whole));
        }
    }
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(theme().link, 2));
    const TableSnapshot& table = *m_ranges->table;
    for (size_t i = 0; !m_selection.isWholeTable() && i < m_places.size(); ++i) {
        if (m_places[i] && m_selection.contains(table, table.files[i]))
            painter.drawRect(inPlot(*m_places[i], whole));
    }
}

void RangeView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    if (!m_ranges || !m_message.isEmpty()) {
        painter.setPen(theme().muted);
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, m_message);
        return;
    }
    paintAxes(painter);
    paintFiles(painter);
    if (m_query) {
        painter.setPen(QPen(theme().text, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.setBrush(faded(theme().text, 0.12));
        painter.drawRect(rectOf(*m_query));
    }
}

} // namespace bucketscope::ui

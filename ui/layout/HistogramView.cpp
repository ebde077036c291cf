#include "ui/layout/HistogramView.h"

#include "core/base/Text.h"
#include "ui/widgets/ChartSaving.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <cmath>

namespace bucketscope::ui {

namespace {

/// A bar or two would otherwise be as wide as the plot.
double slotWidth(const QRectF& area, const Histogram& bars)
{
    return area.width() / std::max<size_t>(bars.size(), 4);
}

const HistogramBar& tallest(const Histogram& bars)
{
    return *std::ranges::max_element(bars, {}, &HistogramBar::count);
}

QRectF barRect(const QRectF& area, const Histogram& bars, size_t index)
{
    const double slot = slotWidth(area, bars);
    const int64_t count = bars[index].count;
    const double height =
        count == 0 ? 0 : std::max(1.0, area.height() * count / tallest(bars).count);
    return {area.left() + (index + 0.08) * slot, area.bottom() - height, slot * 0.84, height};
}

} // namespace

void paintBars(QPainter& painter, const QRectF& area, const Histogram& bars)
{
    for (size_t index = 0; index < bars.size(); ++index)
        painter.fillRect(barRect(area, bars, index), theme().bar);
}

HistogramView::HistogramView(const QString& name)
{
    setAccessibleName(name);
    setFont(scaledFont(font(), 0.88));
    setMinimumHeight(60);
    makeSavable(this);
}

void HistogramView::setHistogram(Histogram bars, std::string noun)
{
    m_bars = std::move(bars);
    m_noun = std::move(noun);
    setAccessibleDescription(m_bars.empty() ? "No data"
                                            : "The tallest is " + caption(tallest(m_bars)));
    update();
}

QString HistogramView::caption(const HistogramBar& bar) const
{
    return qs(bar.range + ": " + counted(bar.count, m_noun));
}

bool HistogramView::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto index = static_cast<size_t>(std::max(0, help->x()) / slotWidth(rect(), m_bars));
    QToolTip::showText(help->globalPos(),
                       index < m_bars.size() ? plainTip(caption(m_bars[index])) : QString(), this);
    return true;
}

void HistogramView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setPen(theme().muted);
    if (m_bars.empty()) {
        painter.drawText(rect(), Qt::AlignCenter, "No data");
        return;
    }
    const int line = fontMetrics().height();
    const QRectF plot = QRectF(rect()).adjusted(0, line + 1, 0, -line - 4);
    painter.fillRect(QRectF(plot.left(), plot.bottom(), plot.width(), 1), theme().border);
    paintBars(painter, plot, m_bars);
    paintLabels(painter, plot);
    painter.setPen(theme().text);
    paintCounts(painter, plot);
}

void HistogramView::paintCounts(QPainter& painter, const QRectF& plot) const
{
    const QFontMetrics metrics = fontMetrics();
    const HistogramBar& top = tallest(m_bars);
    const double widest = metrics.horizontalAdvance(qs(formatCount(top.count))) + 4;
    for (size_t index = 0; index < m_bars.size(); ++index) {
        const HistogramBar& bar = m_bars[index];
        if (bar.count == 0 || (widest > slotWidth(plot, m_bars) && &bar != &top))
            continue;
        const QRectF under = barRect(plot, m_bars, index);
        const double left =
            std::max(0.0, std::min(under.center().x() - widest / 2, width() - widest));
        painter.drawText(QRectF(left, under.top() - metrics.height(), widest, metrics.height()),
                         Qt::AlignCenter, qs(formatCount(bar.count)));
    }
}

/// The label of a range stands where it starts, and that of a value under its middle.
void HistogramView::paintLabels(QPainter& painter, const QRectF& plot) const
{
    const QFontMetrics metrics = fontMetrics();
    const double slot = slotWidth(plot, m_bars);
    const bool areValues = m_bars.back().label == m_bars.back().range;
    int widest = 0;
    for (const HistogramBar& bar : m_bars)
        widest = std::max(widest, metrics.horizontalAdvance(qs(bar.label)) + 8);
    const size_t step = areValues && slot > 40 ? 1 : std::ceil(widest / slot);
    for (size_t index = 0; index < m_bars.size(); index += step) {
        const QRectF area(index * slot, plot.bottom() + 3, step * slot, metrics.height());
        if (step > 1 && area.left() + widest > width() + 8)
            break;
        painter.drawText(
            area, Qt::TextSingleLine | (areValues && step == 1 ? Qt::AlignHCenter : Qt::AlignLeft),
            metrics.elidedText(qs(m_bars[index].label), Qt::ElideRight, area.width() - 4));
    }
}

} // namespace bucketscope::ui

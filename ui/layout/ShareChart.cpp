#include "ui/layout/ShareChart.h"

#include "core/analysis/Findings.h"
#include "core/analysis/Histogram.h"
#include "core/base/Text.h"
#include "ui/widgets/ChartSaving.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Theme.h"

#include <QBarSeries>
#include <QBarSet>
#include <QGraphicsLayout>
#include <QHelpEvent>
#include <QToolTip>
#include <QValueAxis>

#include <algorithm>
#include <cmath>

namespace bucketscope::ui {

namespace {

/// A round step that cuts `top` into about four.
double tickFor(double top, Measure measure)
{
    double unit = 1;
    while (measure == Measure::Bytes && top / unit >= 4096)
        unit *= 1024;
    return RoundBins::covering(0, top / unit, 5, 1).width * unit;
}

QString formatValue(double value, Measure measure)
{
    if (measure == Measure::Bytes)
        return qs(formatBytes(std::llround(value)));
    if (value < 100)
        return QString::number(value, 'g', 3);
    return qs(formatCount(std::llround(value)));
}

/// Leaves room for the labels of the values up to `top`, and a line above and below.
QRectF plotAreaIn(const QWidget& view, double top, Measure measure)
{
    const QFontMetrics metrics = view.fontMetrics();
    const QString widest = measure == Measure::Bytes ? QString("1000 MB ")
                                                     : formatValue(std::max(top, 1000.0), measure);
    return QRectF(view.rect())
        .adjusted(metrics.horizontalAdvance(widest) + 10, metrics.height() + 2, -2,
                  -metrics.height() - 4);
}

/// Text on a patch of the card's colour, so that it can be read over bars.
void drawTag(QPainter* painter, const QRectF& area, const QString& text, const QColor& color)
{
    QColor patch = theme().surface;
    patch.setAlphaF(0.88F);
    painter->fillRect(area, patch);
    painter->setPen(color);
    painter->drawText(area, Qt::AlignCenter, text);
}

} // namespace

ShareChart::ShareChart() : m_across(new QValueAxis), m_up(new QValueAxis)
{
    setAccessibleName("Bar chart");
    setFrameShape(NoFrame);
    setFont(scaledFont(font(), 0.88));
    setMinimumSize(240, 110);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setViewportUpdateMode(FullViewportUpdate);
    setInteractive(false);
    makeSavable(this);
    viewport()->setCursor(Qt::PointingHandCursor);

    auto* series = new QBarSeries;
    m_bars = new QBarSet({});
    series->append(m_bars);
    series->setBarWidth(0.78);
    chart()->addSeries(series);
    chart()->addAxis(m_across, Qt::AlignBottom);
    chart()->addAxis(m_up, Qt::AlignLeft);
    for (QValueAxis* axis : {m_across, m_up}) {
        series->attachAxis(axis);
        axis->hide();
    }
    chart()->legend()->hide();
    chart()->setBackgroundVisible(false);
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
}

void ShareChart::setDistribution(std::shared_ptr<const Distribution> distribution, Measure measure)
{
    m_distribution = std::move(distribution);
    m_measure = measure;
    m_bins = Bins::atMost(maxBars, m_distribution->shares().size());
    m_peaks.clear();
    m_selected.reset();
    setAccessibleDescription("No data");
    if (const auto largest = m_distribution->largest(measure)) {
        m_peaks = m_distribution->peaks(m_bins, measure);
        const double top = m_distribution->shares()[*largest].of(measure);
        m_tick = tickFor(top, measure);
        m_up->setRange(0, top * 1.04);
        // A bar or two would otherwise be as wide as the plot.
        const double spare = std::max(0, 5 - m_bins.count()) / 2.0;
        m_across->setRange(-0.5 - spare, m_bins.count() - 0.5 + spare);
        setAccessibleDescription("The largest is " + caption(*largest));
    }
    chart()->setPlotArea(plotAreaIn(*this, m_up->max(), measure));
    fillBars();
}

void ShareChart::fillBars()
{
    QList<qreal> values;
    QList<int> overfull;
    const double even = m_peaks.empty() ? 0 : m_distribution->evenShare(Measure::Rows);
    for (const int share : m_peaks) {
        const Amount& amount = m_distribution->shares()[share];
        if (m_distribution->axis() == Distribution::Axis::Buckets &&
            isOverfull(amount.rows, even, m_bins.items))
            overfull << values.size();
        values << amount.of(m_measure);
    }
    m_bars->deselectAllBars();
    m_bars->remove(0, m_bars->count());
    m_bars->append(values);
    m_bars->setPen(QPen(Qt::transparent));
    m_bars->setColor(theme().bar);
    m_bars->setSelectedColor(theme().hot);
    m_bars->selectBars(overfull);
    viewport()->update();
}

void ShareChart::setSelection(const TablePart& part)
{
    m_selected = m_peaks.empty() ? std::nullopt : m_distribution->shareOf(part);
    viewport()->update();
}

QRectF ShareChart::slotOf(int share) const
{
    const QRectF plot = chart()->plotArea();
    const double width = plot.width() / (m_across->max() - m_across->min());
    const double left = plot.left() + (m_bins.of(share) - 0.5 - m_across->min()) * width;
    return {left, plot.top(), width, plot.height()};
}

double ShareChart::yOf(double value) const
{
    const QRectF plot = chart()->plotArea();
    return plot.bottom() - plot.height() * value / m_up->max();
}

std::optional<int> ShareChart::shareAt(QPointF position) const
{
    for (const int share : m_peaks) {
        const QRectF slot = slotOf(share);
        if (position.x() >= slot.left() && position.x() < slot.right())
            return share;
    }
    return std::nullopt;
}

QString ShareChart::caption(int share) const
{
    return qs(describe(m_distribution->table(), m_distribution->part(share)) + " · " +
              m_distribution->shares()[share].text(m_measure));
}

bool ShareChart::viewportEvent(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QChartView::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto share = shareAt(help->pos());
    QToolTip::showText(help->globalPos(), share ? plainTip(caption(*share)) : QString(), this);
    return true;
}

void ShareChart::drawBackground(QPainter* painter, const QRectF& exposed)
{
    painter->fillRect(exposed, theme().surface);
    if (m_peaks.empty())
        return;
    if (m_selected)
        painter->fillRect(slotOf(*m_selected), theme().selection);
    const QRectF plot = chart()->plotArea();
    painter->setFont(font());
    for (int tick = 0; tick * m_tick <= m_up->max(); ++tick) {
        const double y = std::round(yOf(tick * m_tick));
        painter->fillRect(QRectF(plot.left(), y, plot.width(), 1), theme().line);
        painter->setPen(theme().muted);
        painter->drawText(QRectF(0, y - 10, plot.left() - 7, 20), Qt::AlignRight | Qt::AlignVCenter,
                          formatValue(tick * m_tick, m_measure));
    }
}

void ShareChart::drawForeground(QPainter* painter, const QRectF&)
{
    painter->setFont(font());
    painter->setPen(theme().muted);
    if (m_peaks.empty()) {
        painter->drawText(viewport()->rect(), Qt::AlignCenter, "No data");
        return;
    }
    drawShareLabels(painter);
    drawRemarks(painter);
}

void ShareChart::drawShareLabels(QPainter* painter) const
{
    const QFontMetrics metrics = fontMetrics();
    int widest = 0;
    for (const int share : m_peaks)
        widest = std::max(widest, metrics.horizontalAdvance(qs(m_distribution->label(share))));
    widest = std::min(widest, 130) + 8;
    const double spacing = widest * (m_bins.width > 1 ? 1.6 : 1);
    const int step = std::ceil(spacing / std::max(1.0, slotOf(0).width()));
    for (int bin = 0; bin < m_bins.count(); bin += step) {
        const QRectF slot = slotOf(m_bins.first(bin));
        const QRectF area(slot.center().x() - widest / 2.0, slot.bottom() + 3, widest,
                          metrics.height());
        const QString label = qs(m_distribution->label(m_bins.first(bin)));
        if (area.right() <= width() + 4)
            painter->drawText(area, Qt::AlignCenter,
                              metrics.elidedText(label, Qt::ElideMiddle, widest - 4));
    }
}

void ShareChart::drawRemarks(QPainter* painter) const
{
    const QRectF plot = chart()->plotArea();
    const int line = fontMetrics().height();
    const double even = m_distribution->evenShare(m_measure);
    const double y = std::round(yOf(even));
    painter->setPen(QPen(theme().text, 1, Qt::DashLine));
    painter->drawLine(QLineF(plot.left(), y, plot.right(), y));
    const auto widthOf = [this](const QString& text) {
        return fontMetrics().horizontalAdvance(text) + 6.0;
    };
    const auto& shares = m_distribution->shares();

    const int share = m_selected.value_or(*m_distribution->largest(m_measure));
    QString text = caption(share);
    const double room = plot.width() / 1.5;
    if (widthOf(text) > room)
        text = qs(fmt::format("{} {} · {}", m_distribution->noun(), m_distribution->label(share),
                              shares[share].text(m_measure)));
    text = fontMetrics().elidedText(text, Qt::ElideMiddle, room);
    QRectF tag(0, plot.top() - line - 1, widthOf(text), line);

    // The line's label stands on it at either end, unless it would cut through a bar or the
    // caption.
    QString evenText = "even share " + formatValue(even, m_measure);
    QRectF evenTag(0, y - line - 1, widthOf(evenText), line);
    const auto fitsAt = [&](double left) {
        evenTag.moveLeft(left);
        return evenTag.top() >= tag.bottom() && std::ranges::none_of(m_peaks, [&](int peak) {
                   const QRectF slot = slotOf(peak);
                   return yOf(shares[peak].of(m_measure)) < y - 2 &&
                          slot.right() > evenTag.left() && slot.left() < evenTag.right();
               });
    };
    double right = plot.right();
    if (!fitsAt(plot.right() - evenTag.width()) && !fitsAt(plot.left())) {
        // It becomes a legend beside the caption, as much of it as leaves a clear gap.
        const double gap = 1.5 * line;
        const double spare = plot.width() - tag.width() - gap;
        evenText.prepend("- - ");
        if (widthOf(evenText) > spare)
            evenText = "- - even share";
        if (widthOf(evenText) > spare)
            evenText.clear();
        evenTag = QRectF(plot.right() - widthOf(evenText), tag.top(), widthOf(evenText), line);
        right = evenTag.left() - gap;
    }
    tag.moveLeft(std::max(
        plot.left(), std::min(slotOf(share).center().x() - tag.width() / 2, right - tag.width())));
    drawTag(painter, evenTag, evenText, theme().muted);
    drawTag(painter, tag, text, theme().text);
}

void ShareChart::resizeEvent(QResizeEvent* event)
{
    QChartView::resizeEvent(event);
    chart()->setPlotArea(plotAreaIn(*this, m_up->max(), m_measure));
}

void ShareChart::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange && m_bars)
        fillBars();
    QChartView::changeEvent(event);
}

void ShareChart::mouseReleaseEvent(QMouseEvent* event)
{
    const auto share = shareAt(event->position());
    if (share && event->button() == Qt::LeftButton)
        Q_EMIT activated(m_distribution->part(*share));
}

void ShareChart::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    const int step = (key == Qt::Key_Right) - (key == Qt::Key_Left);
    const bool enter = key == Qt::Key_Return || key == Qt::Key_Enter;
    if (m_peaks.empty() || (step == 0 && !enter)) {
        event->ignore();
        return;
    }
    const int share = m_selected.value_or(*m_distribution->largest(m_measure));
    if (enter)
        Q_EMIT activated(m_distribution->part(share));
    else
        Q_EMIT selected(m_distribution->part(std::clamp(share + step, 0, m_bins.items - 1)));
}

} // namespace bucketscope::ui

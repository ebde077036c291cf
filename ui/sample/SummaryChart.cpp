#include "ui/sample/SummaryChart.h"

#include "core/base/Text.h"
#include "ui/widgets/ChartSaving.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Theme.h"

#include <QLocale>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace bucketscope::ui {

namespace {

QString labelOf(const SummaryFigures::Row& row)
{
    QStringList parts;
    for (const QString& value : row.group)
        parts << (value.isNull() ? "NULL" : value.simplified());
    return row.group.isEmpty() ? "all rows" : parts.join(" / ");
}

/// 1, 2 or 5 times a power of ten.
double roundStep(double least)
{
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const int factor : {1, 2, 5}) {
        if (factor * power >= least)
            return factor * power;
    }
    return 10 * power;
}

} // namespace

SummaryChart::SummaryChart()
{
    setAccessibleName("Summary chart");
    setFocusPolicy(Qt::StrongFocus);

    makeSavable(this);
}

void SummaryChart::setFigures(SummaryFigures figures, const QString& caption)
{
    m_figures = std::move(figures);
    m_caption = caption;
    setAccessibleDescription(caption);
    update();
}

void SummaryChart::paintAxis(QPainter& painter, const QRectF& area, double from, double to) const
{
    const double step = roundStep((to - from) / std::max(2.0, area.width() / 100));
    for (int64_t tick = std::llround(std::ceil(from / step)); tick * step <= to; ++tick) {
        const double x = area.left() + (tick * step - from) / (to - from) * area.width();
        painter.setPen(theme().line);
        painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()));
        painter.setPen(theme().muted);
        painter.drawText(QRectF(x - 60, area.bottom() + 2, 120, fontMetrics().height()),
                         Qt::AlignCenter, QLocale(QLocale::English).toString(tick * step, 'g', 12));
    }
}

void SummaryChart::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setPen(theme().muted);
    if (m_figures.low > m_figures.high || !std::isfinite(m_figures.high - m_figures.low)) {
        painter.drawText(rect(), Qt::AlignCenter, "There are no numbers to chart.");
        return;
    }
    const int line = fontMetrics().height();
    const int room = height() - 2 * line - 8;
    const int shown = std::clamp<int>(room / (line - 2), 1, m_figures.rows.size());
    QString caption = m_caption;
    if (shown < std::ssize(m_figures.rows))
        caption.prepend(
            qs(fmt::format("First {} of {} · ", shown, formatCount(m_figures.rows.size()))));
    painter.drawText(QRect(0, 0, width(), line),
                     fontMetrics().elidedText(caption, Qt::ElideRight, width()));

    int labels = 0;
    for (int i = 0; i < shown; ++i)
        labels = std::max(labels, fontMetrics().horizontalAdvance(labelOf(m_figures.rows[i])) + 2);
    labels = std::min(labels, width() / 3);
    const double pitch = std::min(2.4 * line, 1.0 * room / shown);
    const QRectF area(labels + 10, line + 4, width() - labels - 50, pitch * shown);
    const double from = std::min(0.0, m_figures.low);
    const double to =
        m_figures.high > from ? std::max(0.0, m_figures.high) : std::max(0.0, from + 1);
    paintAxis(painter, area, from, to);

    const auto across = [&](double value) {
        return area.left() + (value - from) / (to - from) * area.width();
    };
    for (int i = 0; i < shown; ++i) {
        const SummaryFigures::Row& row = m_figures.rows[i];
        const QRectF lane(area.left(), area.top() + i * pitch, area.width(), pitch);
        painter.setPen(theme().text);
        painter.drawText(QRectF(0, lane.top(), labels, pitch), Qt::AlignRight | Qt::AlignVCenter,
                         fontMetrics().elidedText(labelOf(row), Qt::ElideRight, labels));
        QColor fill = theme().bar;
        fill.setAlpha(110);
        painter.fillRect(
            QRectF(QPointF(across(0), lane.top() + pitch * 0.15),
                   QPointF(across(row.value.value_or(0)), lane.bottom() - pitch * 0.15))
                .normalized(),
            fill);
        SummaryFigures::plot(painter, row, lane, from, to);
    }
}

} // namespace bucketscope::ui

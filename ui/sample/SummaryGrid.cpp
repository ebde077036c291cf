#include "ui/sample/SummaryGrid.h"

#include "ui/widgets/Controls.h"

#include <QHeaderView>
#include <QPainter>

namespace bucketscope::ui {

SummaryGrid::SummaryGrid() : SmallGrid("Summary rows")
{
    verticalHeader()->hide();
    horizontalHeader()->setStretchLastSection(true);
    setPlaceholder("The sample has no rows.");
}

void SummaryGrid::setSummary(const SampleSummary& summary, const SampleForm& form,
                             SummaryFigures figures)
{
    m_figures = std::move(figures);
    const QStringList groups = qs(form.summary->groups);
    // The last column is left empty for the plot.
    const auto cells = [&](const SummaryFigures::Row& row) {
        QStringList list = row.group + QStringList(row.inSample);
        if (m_figures.scaled)
            list << row.estimate;
        if (summary.estimated)
            list << row.interval;
        if (summary.compared)
            list << row.whole;
        return list << "";
    };
    const QString measure = qs(form.summary->caption());
    const bool isOwn = m_figures.scaled || !summary.estimated;
    const QStringList headings =
        cells({groups, isOwn ? "in sample" : measure, "estimate", "95% interval", "whole table"});
    QList<Row> rows;
    for (const SummaryFigures::Row& row : m_figures.rows)
        rows << cells(row);
    setRows(headings, rows, headings.size() - groups.size());
}

void SummaryGrid::paintEvent(QPaintEvent* event)
{
    SmallGrid::paintEvent(event);
    QPainter painter(viewport());
    // The strip has no axis, so it spans at least a tenth of the values, and near ones look near.
    const double leastSpan = std::max(std::abs(m_figures.low), std::abs(m_figures.high)) / 10;
    const double slack = std::max(0.0, leastSpan - (m_figures.high - m_figures.low)) / 2;
    for (int row = std::max(0, rowAt(0));
         row < std::ssize(m_figures.rows) && rowViewportPosition(row) < viewport()->height();
         ++row) {
        const QRect cell = visualRect(model()->index(row, model()->columnCount() - 1));
        if (cell.width() > 50) {
            SummaryFigures::plot(painter, m_figures.rows[row], cell.adjusted(18, 0, -10, 0),
                                 m_figures.low - slack, m_figures.high + slack);
        }
    }
}

} // namespace bucketscope::ui

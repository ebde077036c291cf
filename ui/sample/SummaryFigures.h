#pragma once

#include "core/analysis/sample/SampleSummary.h"

#include <QRectF>
#include <QStringList>

class QPainter;

namespace bucketscope::ui {

/// A summary's numbers as they are printed and plotted, by the grid and the chart alike.
struct SummaryFigures {
    struct Row {
        QStringList group; ///< A null QString is NULL.
        QString inSample, estimate, interval, whole;
        /// The estimate, or else the sample's own figure. None when it is not a finite number.
        std::optional<double> value;
        double margin = 0;
        std::optional<double> exact;
    };

    SummaryFigures() = default;
    SummaryFigures(const SampleSummary& summary, const SampleForm& form);

    /// Draws a row's interval, point and exact figure on a scale from `from` to `to`.
    static void plot(QPainter& painter, const Row& row, const QRectF& area, double from, double to);

    std::vector<Row> rows;
    /// The range of all that is plotted. Empty when nothing is.
    double low = 0, high = -1;
    /// Whether an estimate says something that the sample's figure does not.
    bool scaled = false;
};

} // namespace bucketscope::ui

#pragma once

#include "ui/sample/SummaryFigures.h"

#include <QWidget>

namespace bucketscope::ui {

/// A bar for each group, from zero, with its interval and the whole table's figure.
class SummaryChart : public QWidget {
    Q_OBJECT

public:
    SummaryChart();

    /// `caption` says what the bars measure.
    void setFigures(SummaryFigures figures, const QString& caption);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void paintAxis(QPainter& painter, const QRectF& area, double from, double to) const;

    SummaryFigures m_figures;
    QString m_caption;
};

} // namespace bucketscope::ui

#pragma once

#include "core/analysis/Histogram.h"

#include <QWidget>

namespace bucketscope::ui {

/// The bars alone, filling `area`. One that counts anything is at least a pixel high.
void paintBars(QPainter& painter, const QRectF& area, const Histogram& bars);

/// Bars with their counts above and their labels below, as far as those fit.
class HistogramView : public QWidget {
    Q_OBJECT

public:
    explicit HistogramView(const QString& name);

    /// `noun` is what is counted: "file".
    void setHistogram(Histogram bars, std::string noun);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QString caption(const HistogramBar& bar) const;
    void paintCounts(QPainter& painter, const QRectF& plot) const;
    void paintLabels(QPainter& painter, const QRectF& plot) const;

    Histogram m_bars;
    std::string m_noun;
};

} // namespace bucketscope::ui

#pragma once

#include "core/analysis/design/WhatIf.h"

#include <QWidget>

namespace bucketscope::ui {

/// Skew against the number of buckets, above the floor that the commonest key sets.
class SkewCurve : public QWidget {
    Q_OBJECT

public:
    SkewCurve();

    /// `hotShare` is the commonest key's share of the rows.
    void setCurve(std::vector<SkewPoint> points, double hotShare);
    /// No curve, and this in its place.
    void showNothing(const QString& text);
    void setCurrent(int buckets);

Q_SIGNALS:
    void chosen(int buckets);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QRectF plot() const;
    QPointF positionOf(size_t point, double skew) const;
    size_t pointAt(double x) const;
    void paintAxes(QPainter& painter) const;
    void paintCurrent(QPainter& painter) const;

    std::vector<SkewPoint> m_points;
    double m_hotShare = 0;
    /// The top of the plot is 2 to this power.
    int m_doublings = 1;
    int m_current = 1;
    QString m_placeholder;
};

} // namespace bucketscope::ui

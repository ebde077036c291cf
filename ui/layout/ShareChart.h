#pragma once

#include "core/analysis/Distribution.h"

#include <QChartView>

class QBarSet;
class QValueAxis;

namespace bucketscope::ui {

/// A bar for each bucket, partition or file, against the even share. Only this class knows of Qt
/// Charts. It writes its own labels, because a chart's are parsed as HTML.
class ShareChart : public QChartView {
    Q_OBJECT

public:
    static constexpr int maxBars = 128;

    ShareChart();

    void setDistribution(std::shared_ptr<const Distribution> distribution, Measure measure);
    void setSelection(const TablePart& part);
    /// The full height of the plot, where this share's bar stands.
    QRectF slotOf(int share) const;

Q_SIGNALS:
    /// By an arrow key.
    void selected(const bucketscope::TablePart& part);
    /// By a click or Enter.
    void activated(const bucketscope::TablePart& part);

protected:
    bool viewportEvent(QEvent* event) override;
    void drawBackground(QPainter* painter, const QRectF& exposed) override;
    void drawForeground(QPainter* painter, const QRectF& exposed) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void fillBars();
    double yOf(double value) const;
    std::optional<int> shareAt(QPointF position) const;
    QString caption(int share) const;
    void drawShareLabels(QPainter* painter) const;
    void drawRemarks(QPainter* painter) const;

    std::shared_ptr<const Distribution> m_distribution;
    Measure m_measure = Measure::Rows;
    Bins m_bins;
    std::vector<int> m_peaks; ///< Empty when there is nothing to draw.
    std::optional<int> m_selected;
    double m_tick = 1;
    QBarSet* m_bars = nullptr;
    QValueAxis* m_across;
    QValueAxis* m_up;
};

} // namespace bucketscope::ui

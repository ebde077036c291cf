#pragma once

#include "core/lessons/Pictures.h"

#include <QWidget>

namespace bucketscope::ui {

/// Rows as squares over two columns, with a border round each file's.
class PointGridView : public QWidget {
    Q_OBJECT

public:
    explicit PointGridView(lessons::PointGrid grid);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QRectF square(int across, int up) const;
    void paintAxes(QPainter& painter) const;
    void paintBorders(QPainter& painter) const;
    void paintLegend(QPainter& painter) const;

    lessons::PointGrid m_grid;
};

} // namespace bucketscope::ui

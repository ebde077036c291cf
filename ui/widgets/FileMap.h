#pragma once

#include "core/analysis/FileGrid.h"

#include <QWidget>

namespace bucketscope::ui {

/// Draws a FileGrid, binned to the space that there is.
class FileMap : public QWidget {
    Q_OBJECT

public:
    /// Cells are shaded by their size, or by whether a plan reads them.
    enum class Shading { Size, Verdict };

    explicit FileMap(Shading shading);

    void setGrid(std::shared_ptr<const FileGrid> grid, Measure measure = Measure::Rows);
    void setSelection(const TablePart& part);
    /// Where a partition's bucket is drawn.
    QRectF cellRect(int row, int column) const;

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

Q_SIGNALS:
    /// By an arrow key.
    void selected(const bucketscope::TablePart& part);
    /// By a click or Enter.
    void activated(const bucketscope::TablePart& part);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void arrange();
    int footerHeight() const;
    /// Here x is a bin of columns, and y a bin of rows.
    QRectF binRect(QPoint bin) const;
    const FileGrid::Cell* cellAt(QPointF position) const;
    QColor colorOf(const FileGrid::Cell& cell) const;
    QString tipOf(const FileGrid::Cell& cell) const;
    void paintCells(QPainter& painter) const;
    void paintLabels(QPainter& painter) const;
    void paintLegend(QPainter& painter) const;

    Shading m_shading;
    Measure m_measure = Measure::Rows;
    std::shared_ptr<const FileGrid> m_grid;
    FileGrid::Binned m_binned;
    TablePart m_selection;
    QRect m_selectedBins;
    QPointF m_origin;
    QSizeF m_cell;
};

} // namespace bucketscope::ui

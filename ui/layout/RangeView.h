#pragma once

#include "core/analysis/FileRanges.h"
#include "core/analysis/TablePart.h"

#include <QWidget>

namespace bucketscope::ui {

/// Each file of a Delta table as a rectangle over two columns, and a query box to drag over them.
class RangeView : public QWidget {
    Q_OBJECT

public:
    RangeView();

    /// The query box stays while the columns are the same.
    void setRanges(std::shared_ptr<const FileRanges> ranges);
    /// Shows this in place of any rectangles.
    void setMessage(const QString& message);
    const std::shared_ptr<const FileRanges>& ranges() const { return m_ranges; }
    void setSelection(const TablePart& part);

    const std::optional<FileRanges::Rectangle>& query() const { return m_query; }
    void setQuery(std::optional<FileRanges::Rectangle> query);
    /// For each file. Empty while there is no query box.
    const std::vector<bool>& touched() const { return m_touched; }
    QRectF rectOf(const FileRanges::Rectangle& rectangle) const;

Q_SIGNALS:
    void queryChanged();
    /// By a click on a file.
    void selected(const bucketscope::TablePart& part);
    /// By a double click.
    void activated(const bucketscope::TablePart& part);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Drag {
        QPointF start;
        /// Where the query box was, if it is being moved and not drawn anew.
        std::optional<QRectF> moved;
        bool hasBegun = false;
    };

    QRectF plot() const;
    /// The smallest there.
    std::optional<size_t> fileAt(QPointF position) const;
    TablePart partOf(size_t file) const;
    QString tipOf(size_t file) const;
    void paintAxes(QPainter& painter) const;
    void paintFiles(QPainter& painter) const;

    // RangeViewInput.cpp
    bool isOnQuery(QPointF position) const;
    /// Of one value on each axis.
    QSizeF cellSize() const;
    /// From the middle of its first cell to that of its last, so that a move keeps its size.
    QRectF innerQueryRect() const;
    void setQueryAt(const QRectF& area);
    void moveQuery(const QRectF& from, QPointF by);

    std::shared_ptr<const FileRanges> m_ranges;
    QString m_message;
    TablePart m_selection;
    std::optional<FileRanges::Rectangle> m_query;
    std::vector<bool> m_touched;
    std::optional<Drag> m_drag;
    /// Each file's rectangle within a square of side 1, with y upwards. Empty if it has none.
    std::vector<std::optional<QRectF>> m_places;
    int m_labelWidth = 0;
};

} // namespace bucketscope::ui

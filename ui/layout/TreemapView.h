#pragma once

#include "core/analysis/Treemap.h"

#include <QWidget>

namespace bucketscope::ui {

/// A table's partitions and files as tiles whose areas are their sizes.
class TreemapView : public QWidget {
    Q_OBJECT

public:
    TreemapView();

    void setTable(SnapshotPtr table, Measure measure);
    void setSelection(const TablePart& part);
    /// Where a part is drawn. Empty if it is not.
    QRectF rectOf(const TablePart& part) const;

Q_SIGNALS:
    /// By a click or an arrow key.
    void selected(const bucketscope::TablePart& part);
    /// By a double click or Enter.
    void activated(const bucketscope::TablePart& part);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    const std::vector<Tile>& tiles() const;
    const Tile* selectedTile() const;
    const Tile* tileAt(QPointF position) const;
    QString tipOf(const Tile& tile) const;
    void paintTile(QPainter& painter, const Tile& tile) const;

    SnapshotPtr m_table;
    Measure m_measure = Measure::Rows;
    TablePart m_selection;
    /// Laid out when first needed, and again for another size.
    mutable std::vector<Tile> m_tiles;
    mutable QSize m_tiledSize;
};

} // namespace bucketscope::ui

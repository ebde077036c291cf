#pragma once

#include <QStandardItemModel>
#include <QTableView>
#include <QTimer>

namespace bucketscope::ui {

/// True for a cell that is NULL.
constexpr int nullRole = Qt::UserRole;

/// A read-only table that draws NULL apart from any text, and copies cells for a spreadsheet.
class Grid : public QTableView {
    Q_OBJECT

public:
    explicit Grid(const QString& name);

    /// What to say while there are no rows.
    void setPlaceholder(const QString& text);
    /// Sizes the columns by their first rows.
    void fitColumns();
    void setModel(QAbstractItemModel* model) override;

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void copy();
    int fittingWidth(int column) const;
    void widenVisibleColumns();

    QString m_placeholder;
    QTimer m_widening;
};

/// A Grid of a few rows that holds them itself.
class SmallGrid : public Grid {
    Q_OBJECT

public:
    /// A null QString is NULL.
    using Row = QStringList;

    using Grid::Grid;
    /// The last `numbers` columns are aligned to the right.
    void setRows(const QStringList& headings, const QList<Row>& rows, int numbers = 0);
    /// Drops the row numbers, and gives the first column the spare width.
    void fillWidth();

private:
    QStandardItemModel m_model;
};

} // namespace bucketscope::ui

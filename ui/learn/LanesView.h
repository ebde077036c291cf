#pragma once

#include "core/lessons/HashTrace.h"

#include <QWidget>

namespace bucketscope::ui {

/// A lane for each key, with a cell for each stage that it has passed.
class LanesView : public QWidget {
    Q_OBJECT

public:
    LanesView();

    /// `marked` is empty, or says of each key whether it stands out.
    void showTrace(const lessons::HashTrace& trace, const std::vector<bool>& marked = {});
    /// The same keys under several hashes.
    void showSideBySide(const std::vector<lessons::HashTrace>& traces,
                        const std::vector<std::vector<bool>>& marked);
    /// Shows only so many cells, lane by lane, and lights the last. Returns where that one is.
    QPoint reveal(int cells);

    /// Cells that are not yet revealed are left out.
    QList<QStringList> shownCells() const;
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Cell {
        QString text;
        bool isMarked = false;
    };

    void setLanes(QStringList headings, QList<QList<Cell>> lanes, bool isFlow);
    double pitch() const;
    QList<double> columnWidths(const QFontMetricsF& metrics) const;

    QStringList m_headings;
    QList<QList<Cell>> m_lanes;
    /// Each cell leads to the next.
    bool m_isFlow = false;
    std::optional<int> m_revealed;
};

} // namespace bucketscope::ui

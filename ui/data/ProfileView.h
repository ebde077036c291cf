#pragma once

#include "core/analysis/ColumnProfile.h"
#include "core/warehouse/Warehouse.h"

#include <QWidget>

class QPushButton;

namespace bucketscope::ui {

class Card;
class HistogramView;
class SmallGrid;
class Task;

/// A line of figures for each column of some rows, and the chosen column's histogram.
class ProfileView : public QWidget {
    Q_OBJECT

public:
    ProfileView();

    /// Starts reading, unless these are the rows on show.
    void showPart(const Warehouse& warehouse, const SnapshotPtr& table, const TablePart& part);
    void stop();

private:
    void start();
    void showProfile();
    void showColumn(int index);

    Task* m_task;
    Card* m_card;
    QPushButton* m_retry;
    SmallGrid* m_grid;
    Card* m_barsCard;
    HistogramView* m_bars;
    Warehouse m_warehouse{nullptr};
    SnapshotPtr m_table;
    TablePart m_part;
    TableProfile m_profile;
};

} // namespace bucketscope::ui

#pragma once

#include "core/analysis/TablePart.h"
#include "core/delta/DeltaLog.h"
#include "ui/widgets/Controls.h"

class QSlider;

namespace bucketscope::ui {

class RangeView;
class Task;

/// A Delta table's files as rectangles, with the choice of columns and of the version.
class DeltaCard : public Card {
    Q_OBJECT

public:
    DeltaCard();

    /// Shows its newest version. The same table keeps its columns and its query box.
    void setTable(StoragePtr storage, SnapshotPtr table);
    void setSelection(const TablePart& part);
    /// The version on show, or null if that is the newest.
    const SnapshotPtr& earlierVersion() const { return m_earlier; }
    /// Or its wrapping note would take height from the other cards.
    bool hasHeightForWidth() const override { return false; }

Q_SIGNALS:
    void versionChanged();
    /// These two name only files of the newest version.
    void selected(const bucketscope::TablePart& part);
    void activated(const bucketscope::TablePart& part);
    /// The user wants this HiveQL in the editor.
    void statementOffered(const QString& text);

private:
    void adopt(std::vector<DeltaVersion> history, bool keepsColumns);
    void loadRanges();
    void showQuery();
    void offerOptimize();
    bool isInNewest(const TablePart& part) const;

    StoragePtr m_storage;
    SnapshotPtr m_table;
    SnapshotPtr m_earlier;
    std::vector<DeltaVersion> m_history; ///< Newest first.
    Task* m_historyTask;
    Task* m_rangesTask;
    QComboBox* m_across;
    QComboBox* m_up;
    QPushButton* m_optimize;
    RangeView* m_view;
    Label* m_outcome;
    QPushButton* m_showQuery;
    QPushButton* m_clear;
    QSlider* m_slider;
    Label* m_version;
};

} // namespace bucketscope::ui

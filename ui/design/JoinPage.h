#pragma once

#include "core/analysis/design/JoinAdvice.h"
#include "ui/design/DesignPage.h"

namespace bucketscope::ui {

class ColumnPicker;

/// Whether the table joins another bucket by bucket, and the cheapest change if not.
class JoinPage : public DesignPage {
    Q_OBJECT

public:
    explicit JoinPage(const Workspace* workspace);

private:
    void reset() override;
    void refresh() override;
    /// With its detected buckets, once it is checked. Null until it is opened.
    SnapshotPtr drawn(const TableName& name) const;
    void offerTables();
    void offerColumns();
    void showAdvice(const JoinAdvice& advice);

    QComboBox* m_other;
    ColumnPicker* m_ownColumns;
    ColumnPicker* m_otherColumns;
    Label* m_verdict;
    Label* m_reason;
    Label* m_remedy;
    std::array<QPushButton*, 2> m_changes;
    std::vector<TableName> m_tables;
    JoinAdvice m_advice;
};

} // namespace bucketscope::ui

#pragma once

#include "core/analysis/SampleForm.h"
#include "core/warehouse/TableSnapshot.h"

#include <QWidget>

class QComboBox;
class QVBoxLayout;

namespace bucketscope::ui {

/// The conditions of the sample form, all of which a row must meet.
class ConditionList : public QWidget {
    Q_OBJECT

public:
    ConditionList();

    /// Whose columns and partition values are offered.
    void setTable(SnapshotPtr table) { m_table = std::move(table); }
    void clear();
    std::vector<SampleForm::Condition> conditions() const;

Q_SIGNALS:
    void changed();

private:
    struct Row {
        QWidget* widget;
        QComboBox* column;
        QComboBox* test;
        QComboBox* value;
    };

    void add();
    void offerValues(const Row& row) const;
    static SampleForm::Condition conditionOf(const Row& row);

    SnapshotPtr m_table;
    QVBoxLayout* m_layout;
    std::vector<Row> m_rows;
};

} // namespace bucketscope::ui

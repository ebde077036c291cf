#pragma once

#include "core/analysis/sample/SampleForm.h"
#include "core/warehouse/Warehouse.h"

#include <QWidget>

class QComboBox;
class QPushButton;
class QVBoxLayout;

namespace bucketscope::ui {

class Task;

/// The conditions of the sample form. Each offers the tests and values that suit its column.
class ConditionList : public QWidget {
    Q_OBJECT

public:
    ConditionList();

    /// Whose columns and values are offered. Drops the conditions on columns that are gone.
    void setTables(const Warehouse& warehouse, const SampleRequest& tables);
    void setConditions(const std::vector<SampleForm::Condition>& conditions);
    std::vector<SampleForm::Condition> conditions() const;

Q_SIGNALS:
    void changed();

private:
    struct Row {
        QWidget* widget;
        QComboBox* connective;
        QComboBox* column;
        QComboBox* test;
        QComboBox* value;
        Task* suggesting;
    };

    void add(const SampleForm::Condition& condition);
    void addBlank();
    void remove(const QWidget* widget);
    void adaptToColumn(const Row& row) const;
    void suggest(const Row& row) const;
    static SampleForm::Condition conditionOf(const Row& row);

    std::optional<Warehouse> m_warehouse;
    SampleRequest m_tables;
    Schema m_columns;
    QVBoxLayout* m_layout;
    QPushButton* m_more;
    std::vector<Row> m_rows;
};

} // namespace bucketscope::ui

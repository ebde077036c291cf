#pragma once

#include "core/analysis/SampleForm.h"
#include "ui/shell/TableTab.h"

class QComboBox;
class QPushButton;
class QSpinBox;

namespace bucketscope::ui {

class Card;
class ColumnPicker;
class ConditionList;
class MethodEditor;
class ResultCard;
class ScanView;
class SqlText;
class Task;

/// A form for a sample, with its HiveQL, the files that it will read, and its rows.
class SampleTab : public TableTab {
    Q_OBJECT

public:
    explicit SampleTab(Workspace* workspace);

Q_SIGNALS:
    void sqlRequested(const QString& text);

private:
    QWidget* makeFields();
    void showTable() override;
    SampleForm form() const;
    void formChanged();
    void plan();
    void refuse(const Status& status);
    void run();

    Task* m_planning;
    Task* m_running;
    Card* m_formCard;
    MethodEditor* m_method;
    Label* m_explanation;
    ConditionList* m_conditions;
    ColumnPicker* m_columns;
    QComboBox* m_order;
    QComboBox* m_direction;
    QSpinBox* m_limit;
    SqlText* m_sql;
    QPushButton* m_run;
    QWidget* m_actions = nullptr;
    Card* m_planCard;
    ScanView* m_scan;
    ResultCard* m_result;

    SnapshotPtr m_formTable;
    std::vector<sql::Statement> m_statements; ///< Empty while the form has a mistake.
    QString m_sqlOfResult;
};

} // namespace bucketscope::ui

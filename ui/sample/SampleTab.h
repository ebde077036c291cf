#pragma once

#include "core/analysis/sample/Dialects.h"
#include "ui/shell/TableTab.h"

class QPushButton;

namespace bucketscope::ui {

class Card;
class ConditionList;
class JoinEditor;
class MethodEditor;
class RunOnButton;
class SampleResult;
class SavedSamplesButton;
class ScanView;
class ShowEditor;
class SqlText;
class Task;

/// A form for a sample, with its HiveQL, the files that it will read, and its result.
class SampleTab : public TableTab {
    Q_OBJECT

public:
    explicit SampleTab(Workspace* workspace);

Q_SIGNALS:
    void sqlRequested(const QString& text);

private:
    /// A table's form as it was left.
    struct Draft {
        std::shared_ptr<const TableDefinition> definition;
        SampleForm form;
    };

    QWidget* makeFields();
    QWidget* makeActions();
    void showTable() override;
    /// The tables that the method and the join name, and only that much of the form.
    SampleRequest tables() const;
    SampleRequest request() const;
    void setForm(const SampleForm& form);
    void offerColumns();
    void formChanged();
    void plan();
    void refuse(const Status& status);
    void run();
    void copyAs(Engine engine);

    Task* m_planning;
    Card* m_formCard;
    SavedSamplesButton* m_saved;
    MethodEditor* m_method;
    JoinEditor* m_join;
    Label* m_explanation;
    ConditionList* m_conditions;
    ShowEditor* m_show;
    QPushButton* m_support;
    SqlText* m_sql;
    Label* m_copied;
    QWidget* m_actions = nullptr;
    Card* m_planCard;
    RunOnButton* m_runOn;
    ScanView* m_scan;
    SampleResult* m_result;

    SnapshotPtr m_formTable;
    std::map<std::string, Draft> m_drafts; ///< By the table's path.
    bool m_filling = false; ///< The editors are being set, so their signals mean nothing yet.
    bool m_showsSupport = false;
    std::optional<SampleQueries> m_queries; ///< None while the form has a mistake.
};

} // namespace bucketscope::ui

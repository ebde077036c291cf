#pragma once

#include "core/analysis/design/Workload.h"
#include "ui/design/DesignPage.h"

namespace bucketscope::ui {

class ColumnPicker;
class SmallGrid;
class SqlText;

/// The user's queries against today's layout, the form's, and each other kind.
class WorkloadPage : public DesignPage {
    Q_OBJECT

public:
    explicit WorkloadPage(const Workspace* workspace);

Q_SIGNALS:
    void useFound(const std::vector<std::string>& filtered, const std::vector<std::string>& joined);

private:
    void reset() override;
    void refresh() override;
    void fillInExample();
    void fillGrid();
    void showReport(const WorkloadReport& report);
    void showCell(const QModelIndex& cell);

    SqlText* m_queries;
    ColumnPicker* m_columns;
    QSpinBox* m_files;
    Segments* m_measure;
    SmallGrid* m_grid;
    Label* m_note;
    QPushButton* m_script;
    WorkloadReport m_report;
    /// What was typed for each table, by its folder.
    std::map<std::string, QString> m_typed;
    std::string m_folder;
    bool m_needsExample = false;
};

} // namespace bucketscope::ui
